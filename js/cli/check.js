import { check } from "../analysis/check.js";
import { describeCauses, describeGarbage } from "../analysis/describe.js";
import { InputError } from "../analysis/errors.js";
import { findGarbage } from "../analysis/garbage.js";
import { openFiles, refuseToReplace, writeOutput } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { printable } from "../bridge/printable.js";
import { toJunit } from "./junit.js";
import {
  addExamples,
  addJudgingOptions,
  addStackOptions,
  sizeFor,
  stackLimit,
  withSuppressions,
} from "./options.js";
import { colors, printJson, printUnusedSuppressions, printWarnings } from "./print.js";

const CHECK_FAILED = 1;

/**
 * @param {string} path
 * @param {import("./types.js").StackOptions & {maxLive?: number, maxPeak?: number, maxGrowth?: number, warmup: number,
 *   maxHeap?: number, maxUnreachable?: number, baseline?: string, tolerance?: number, suppressions?: string, junit?: string}} options
 */
function run(path, options) {
  if (options.tolerance !== undefined && !options.baseline)
    throw new InputError("--tolerance needs --baseline.");
  const paths = options.baseline === undefined ? [path] : [path, options.baseline];
  if (options.junit) refuseToReplace(options.junit, [...paths, options.suppressions]);
  const filter = withSuppressions(options);
  const [file, baseline] = openFiles(...paths);
  ProfileFile.checkFilter(filter, [file]);
  const verdict = check(file, filter, { ...options, baseline, limit: stackLimit(options) });
  const garbage = findGarbage(file, filter, stackLimit(options));
  if (options.junit)
    writeOutput(options.junit, (sink) => sink(Buffer.from(toJunit(path, verdict))));
  process.exitCode = verdict.passed ? 0 : CHECK_FAILED;
  printWarnings(verdict.warnings);
  if (options.json) {
    printJson({ ...verdict, garbage });
    return;
  }
  for (const result of verdict.checks) {
    const word = result.passed ? colors.green("ok  ") : colors.red("FAIL");
    const causes = describeCauses(result, options.depth);
    console.log(
      [
        `${word} ${printable(result.message)}`,
        ...causes,
        ...(causes.length > 0 && !result.passed ? [""] : []),
      ].join("\n"),
    );
  }
  if (garbage)
    console.log(`${colors.yellow("note")} ${describeGarbage(garbage, options.depth).join("\n")}`);
  printUnusedSuppressions(verdict.unusedSuppressions);
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .summary("fail when a recording leaks or is over a limit")
    .description(
      "Fails, with status 1, when a recording leaks or is over a limit. With no limit and no baseline, it is --max-growth 0.",
    )
    .argument("<file>", "a recording, or a file from the hotkey")
    .option(
      "--max-growth <size>",
      "most bytes a cycle, summed over the stacks that grow",
      sizeFor("--max-growth"),
    )
    .option("--max-live <size>", "most live bytes at the end", sizeFor("--max-live"))
    .option("--max-peak <size>", "most live bytes at any time", sizeFor("--max-peak"))
    .option(
      "--max-heap <size>",
      "largest size of the heap, with its free space",
      sizeFor("--max-heap"),
    )
    .option(
      "--max-unreachable <size>",
      "most bytes that nothing points at in the end",
      sizeFor("--max-unreachable"),
    )
    .option(
      "--baseline <file>",
      "fail if stacks hold more, or the peak is higher, than in this file",
    )
    .option("--tolerance <size>", "how much more they may be (default: 0)", sizeFor("--tolerance"))
    .option("--junit <file>", "also write JUnit XML")
    .action(run);
  addExamples(addStackOptions(addJudgingOptions(command)), [
    "check run.emheap",
    "check run.emheap --max-unreachable 0",
    "check run.emheap --max-growth 64 --warmup 3 --max-peak 200MB --junit heap.xml",
    "check run.emheap --baseline main.emheap --tolerance 16KB --suppressions leaks.txt",
  ]);
}
