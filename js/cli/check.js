import { checkRuns } from "../analysis/check-runs.js";
import { describeCauses, describeGarbage } from "../analysis/describe.js";
import { InputError } from "../analysis/errors.js";
import { refuseToReplace, writeOutput } from "../analysis/open.js";
import { EXTENSION } from "../analysis/run-files.js";
import { messageOf } from "../bridge/console.js";
import { printable } from "../bridge/printable.js";
import { errorToJunit, toJunit } from "./junit.js";
import {
  addExamples,
  addJudgingOptions,
  addStackOptions,
  sizeFor,
  stackLimit,
  stacksEach,
  valueOnCommandLine,
  withSuppressions,
} from "./options.js";
import { colors, printJson, printUnusedSuppressions, printWarnings } from "./print.js";

const CHECK_FAILED = 1;

/** @type {(path: string, xml: string) => void} */
const writeJunit = (path, xml) => writeOutput(path, (sink) => sink(Buffer.from(xml)));

/**
 * @param {import("../analysis/check-runs.js").FileResult} result
 * @param {import("../analysis/describe.js").Wording} wording
 */
function printResult({ verdict, garbage }, wording) {
  const checks = verdict?.checks ?? [];
  for (const result of checks) {
    const word = result.passed ? colors.green("ok  ") : colors.red("FAIL");
    const causes = describeCauses(result, checks, wording);
    const gap = causes.length > 0 && !result.passed ? [""] : [];
    console.log([`${word} ${printable(result.message)}`, ...causes, ...gap].join("\n"));
  }
  if (!verdict) console.log(`${colors.yellow("skip")} Not judged; a warning says why.`);
  if (garbage)
    console.log(`${colors.yellow("note")} ${describeGarbage(garbage, wording.depth).join("\n")}`);
}

/** @param {ReturnType<typeof checkRuns>} outcome */
function toJson({ results, ...whole }) {
  const byGarbage = results.flatMap(({ file, garbage }) => (garbage ? { ...garbage, file } : []));
  return {
    ...whole,
    checks: results.flatMap(
      ({ file, verdict }) => verdict?.checks.map((each) => ({ ...each, file })) ?? [],
    ),
    badFrees: results.flatMap(({ verdict }) => verdict?.badFrees ?? []),
    garbage: byGarbage.sort((a, b) => b.mostBytes - a.mostBytes)[0],
    files: results.map(({ file, verdict, garbage }) => ({
      file,
      passed: verdict?.passed ?? null,
      garbage,
    })),
  };
}

/**
 * A CI system shows only the JUnit file, and would take an earlier one for this check's.
 * @param {unknown} error
 */
export function onError(error) {
  const junit = valueOnCommandLine("junit");
  // With a file name left out by mistake, --junit has taken the recording's.
  if (!junit || junit.toLowerCase().endsWith(EXTENSION)) return;
  // Any other argument may be an input.
  const words = process.argv.slice(3).map((word) => word.replace(/^--[\w-]+=/, ""));
  words.splice(words.lastIndexOf(junit), 1);
  refuseToReplace(junit, words);
  writeJunit(junit, errorToJunit(messageOf(error)));
}

/**
 * @param {string[]} paths
 * @param {import("./types.js").StackOptions & {maxLive?: number, maxPeak?: number, maxGrowth?: number, warmup: number,
 *   maxHeap?: number, maxUnreachable?: number, baseline?: string, tolerance?: number, suppressions?: string, junit?: string}} options
 */
function run(paths, options) {
  if (options.tolerance !== undefined && !options.baseline)
    throw new InputError("--tolerance needs --baseline.");
  if (options.junit)
    refuseToReplace(options.junit, [...paths, options.baseline, options.suppressions]);
  const limits = { ...options, limit: stackLimit(options), stacksEach: stacksEach(options) };
  const outcome = checkRuns(paths, withSuppressions(options), limits);
  if (options.junit) {
    refuseToReplace(
      options.junit,
      outcome.results.map(({ file }) => file),
    );
    writeJunit(options.junit, toJunit(outcome.results));
  }
  process.exitCode = outcome.passed ? 0 : CHECK_FAILED;
  printWarnings(outcome.warnings);
  if (options.json) {
    printJson(toJson(outcome));
    return;
  }
  for (const [i, result] of outcome.results.entries()) {
    if (outcome.results.length > 1) console.log(`${i > 0 ? "\n" : ""}${printable(result.file)}:`);
    printResult(result, { depth: options.depth, stacksEach: limits.stacksEach });
  }
  printUnusedSuppressions(outcome.unusedSuppressions);
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .summary("fail when a recording leaks or is over a limit")
    .description(
      "Fails, with status 1, when a recording leaks, is over a limit, or is of a run that crashed. With no limit and no baseline, it is --max-growth 0.",
    )
    .argument(
      "<file...>",
      "recordings, or files from the hotkey; the rest of each one's run is judged too",
    )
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
