import { describeStackUse } from "../analysis/c-stack.js";
import { unusedSuppressions } from "../analysis/check.js";
import { describeFindings, describeStack } from "../analysis/describe.js";
import { diagnose } from "../analysis/diagnosis.js";
import {
  GROWTH_WITHOUT_STACK,
  listAccounts,
  readBreakdown,
  UNSEEN_WHEN_ATTACHED,
} from "../analysis/memory-breakdown.js";
import { openFiles } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { formatNumber, formatSeconds, formatSize } from "../analysis/sizes.js";
import { printable } from "../bridge/printable.js";
import {
  addExamples,
  addJudgingOptions,
  addStackOptions,
  atOption,
  stackLimit,
  stacksEach,
  withSuppressions,
} from "./options.js";
import * as print from "./print.js";

const STACKS_SHOWN = 3;
const ROWS_SHOWN = 10;

/** @typedef {import("../analysis/memory-breakdown.js").Breakdown} Breakdown */

/** @param {Breakdown} breakdown */
function printAccounts(breakdown) {
  const { memoryBytes } = breakdown;
  /** @type {(bytes: number, title: string) => string[]} */
  const row = (bytes, title) => [
    formatNumber(bytes),
    formatSize(bytes),
    `${((100 * bytes) / memoryBytes).toFixed(1)}%`,
    title,
  ];
  const rows = listAccounts(breakdown).map(({ bytes, title }) => row(bytes, title));
  print.printTable(
    ["bytes", "", "share", ""],
    [...rows, row(memoryBytes, "the linear memory")],
    (column) => column < 3,
  );
}

/**
 * @param {string} title
 * @param {string[]} heading
 * @param {string[][]} rows
 * @param {number} limit
 */
function printList(title, heading, rows, limit) {
  if (rows.length === 0) return;
  console.log(`\n${title}`);
  print.printTable(heading, rows.slice(0, limit), (column) => column < heading.length - 1);
  print.printRest(rows.length - limit);
}

/**
 * @param {Breakdown} breakdown
 * @param {number} limit
 */
function printDetails({ fragmentation, memoryGrowths, outside }, limit) {
  const holes = fragmentation?.holes.toSorted((a, b) => b.bytes - a.bytes) ?? [];
  printList(
    `The largest free block inside the heap is ${formatSize(fragmentation?.largestFreeBlock ?? 0)}. The holes:`,
    ["free", "holes", "of bytes each"],
    holes.map(({ bytes, count, minSize, maxSize }) => [
      formatSize(bytes),
      formatNumber(count),
      `${formatNumber(minSize)} to ${formatNumber(maxSize)}`,
    ]),
    limit,
  );
  printList(
    "The memory grew, latest first:",
    ["at", "to", "request", "by"],
    memoryGrowths.toReversed().map(({ timeMs, memoryBytes, requestedBytes, frames }) => [
      formatSeconds(timeMs),
      formatSize(memoryBytes),
      frames.length > 0 ? formatNumber(requestedBytes) : "",
      describeStack(
        frames.filter(({ kind }) => kind !== "library"),
        3,
      ).join(" ← ") || GROWTH_WITHOUT_STACK,
    ]),
    limit,
  );
  const rows = outside.toSorted(
    (a, b) => Number(a.kind === "file") - Number(b.kind === "file") || b.value - a.value,
  );
  printList(
    "Outside malloc:",
    ["now", ""],
    rows.map(({ value, unit, title }) => [
      unit === "bytes" ? formatSize(value) : formatNumber(value),
      printable(title),
    ]),
    limit,
  );
}

/**
 * @param {import("../analysis/diagnosis.js").Finding} conclusion
 * @param {import("../analysis/describe.js").Wording} wording
 */
function describeConclusion(
  { headline, evidence, stacks, leaks = [], leakCount = 0, period },
  wording,
) {
  const causes =
    leaks.length > 0
      ? describeFindings(leaks, leakCount, { ...wording, period })
      : stacks.flatMap(({ note, frames }) => [
          `\n  ${note}`,
          ...describeStack(frames, wording.depth).map((line) => `      ${line}`),
        ]);
  return [print.colors.bold(printable(headline)), ...evidence.map(printable), ...causes];
}

/**
 * @param {string} path
 * @param {import("./types.js").StackOptions & {at?: string, warmup: number, suppressions?: string}} options
 */
function memory(path, options) {
  const [file] = openFiles(path);
  file.addLibraries(options.library);
  const filter = withSuppressions(options);
  ProfileFile.checkFilter(filter, [file]);
  const snapshot = file.find(options.at);
  file.requireMemory();
  const limit = stackLimit(options, STACKS_SHOWN);
  const breakdown = readBreakdown(file, snapshot, filter, limit);
  const wording = { depth: options.depth, stacksEach: stacksEach(options) };
  const findingLimit = stackLimit(options);
  const { findings } = diagnose(
    file,
    snapshot,
    breakdown,
    { ...filter, ...wording, findingLimit },
    limit,
  );
  const unused = unusedSuppressions([file], filter);
  const warnings = [...file.warnings(), ...(file.isAttached ? [UNSEEN_WHEN_ATTACHED] : [])];
  print.printWarnings(warnings);
  if (options.json) {
    const { memoryBytes, peakBytes, accounts, fragmentation, ...lists } = breakdown;
    print.printJson({
      snapshot: print.snapshotAsJson(snapshot),
      verdict: findings[0].kind,
      findings,
      memoryBytes,
      peakBytes,
      accounts,
      survey: fragmentation,
      ...lists,
      warnings,
      unusedSuppressions: unused,
    });
    return;
  }
  const leak = findings[0].kind === "leak" ? findings[0] : undefined;
  if (leak) console.log([...describeConclusion(leak, wording), ""].join("\n"));
  console.log(`The memory at ${print.describeSnapshot(snapshot)}\n`);
  printAccounts(breakdown);
  console.log(["", ...breakdown.cStacks.map(describeStackUse).map(printable)].join("\n"));
  printDetails(breakdown, stackLimit(options, ROWS_SHOWN) ?? Number.POSITIVE_INFINITY);
  for (const each of findings.filter((each) => each !== leak))
    console.log(["", ...describeConclusion(each, wording)].join("\n"));
  print.printUnusedSuppressions(unused);
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .summary("account for every byte of the linear memory")
    .description(
      "Accounts for the linear memory, and says whether its size is a leak, a high-water mark or fragmentation.",
    )
    .argument("<file>", "a recording")
    .addOption(atOption())
    .action(memory);
  addExamples(addStackOptions(addJudgingOptions(command)), [
    "memory run.emheap",
    "memory run.emheap --at out-of-memory --json",
  ]);
}
