// Words the analyzer's diagnosis of why a memory is large. src/analyze/diagnosis.h does the judging.
import * as C from "../../dist/definitions.js";
import { readBadFrees } from "./bad-frees.js";
import { readOverflow } from "./c-stack.js";
import { DEFAULT_WARMUP, judgingRequest, wordCheck } from "./check.js";
import { readFindings } from "./findings.js";
import { countOf, formatNumber, formatSeconds, formatSize } from "./sizes.js";

/**
 * @typedef {import("./profile-file.js").ProfileFile} ProfileFile
 * @typedef {import("./memory-breakdown.js").Breakdown} Breakdown
 * @typedef {(typeof C.EMHEAP_FINDING_NAMES)[number]} FindingKind
 */

/**
 * One conclusion about the memory. `emheap memory --json` prints it as it stands.
 * @typedef {object} Finding
 * @property {FindingKind} kind Code goes by the kind, and never by the headline.
 * @property {string} headline
 * @property {string[]} evidence sentences
 * @property {{note: string, frames: import("./types.js").Frame[]}[]} stacks
 * @property {import("./types.js").Finding[]} [leaks] Only a leak and unreachable blocks have these:
 * @property {number} [leakCount] the same stacks, folded as `check` folds them.
 * @property {string} [period] of a leak's figures: "cycle", or "second" for a run without cycles
 */

/**
 * The analyzer's answer. The members are those of emheap_diagnosis.
 * @typedef {import("./check.js").RawVerdict & {findings: number[], isLeakCertain: boolean, scatteredBytes: number,
 *   smallHoles: number, outOfMemorySnapshot: number, unreachableTotals: number[],
 *   movingRealloc: {oldSize: number, newSize: number, heldBytes: number, stack: number[]},
 *   unreachable: {stacks: import("./check.js").RawStack[]},
 *   unreachableFindings: import("./findings.js").RawFindings}} RawDiagnosis
 */

/**
 * All that a finding is worded from.
 * @typedef {object} Facts
 * @property {ProfileFile} file
 * @property {import("./types.js").Snapshot} snapshot
 * @property {Breakdown} breakdown
 * @property {RawDiagnosis} raw
 * @property {import("./types.js").Check[]} checks
 * @property {(snapshot: import("./types.js").Snapshot) => Finding["stacks"]} largestHolders
 */

/** @param {Facts} facts */
function describeLeak({ raw, checks }) {
  const [each, periods] = raw.seconds > 0 ? ["a second", "spans"] : ["a cycle", "cycles"];
  /** @param {number} grewIn */
  const howOften = (grewIn) =>
    grewIn < raw.cycles ? `, in ${grewIn} of ${raw.cycles} ${periods}` : "";
  const span = raw.seconds > 0 ? formatSeconds(1000 * raw.seconds) : `${raw.cycles} cycles`;
  const failed = checks.filter(
    ({ name, passed, cycles }) =>
      !passed && cycles && name !== "growth-heap" && name !== "growth-instances",
  );
  const growth = failed.find(({ name }) => name === "growth");
  return {
    period: raw.seconds > 0 ? "second" : "cycle",
    leaks: growth?.findings ?? [],
    leakCount: growth?.findingCount ?? 0,
    headline: raw.isLeakCertain
      ? "This is a leak: it keeps growing."
      : "This may be a leak, or a cache that is still filling.",
    evidence: failed.flatMap(
      ({ growing, value, stackCount, note }) =>
        growing?.map(
          ({ name, perCycle, grewIn }) =>
            `${name}: ${formatNumber(perCycle)} more ${each}${howOften(grewIn)}.`,
        ) ?? [
          `Over ${span} after the warm-up, ${countOf(stackCount, "stack")} grew by ${countOf(value, "byte")} ${each}.`,
          ...(note && !raw.isLeakCertain ? [note] : []),
        ],
    ),
    stacks: failed
      .flatMap(({ stacks }) => stacks)
      .map(({ bytes, frames, grewIn = 0 }) => ({
        note: `${countOf(bytes, "byte")} ${each}${howOften(grewIn)}`,
        frames,
      })),
  };
}

/** @param {Breakdown} breakdown */
function describeFreeSpace({ accounts: { freeInHeap, liveBlocks, allocatorOverhead } }) {
  return `${formatSize(freeInHeap)} of the heap's ${formatSize(freeInHeap + liveBlocks + allocatorOverhead)} is free`;
}

/** @param {Breakdown} breakdown */
const describeLargestHole = ({ fragmentation }) =>
  fragmentation
    ? `The largest free block is ${formatSize(fragmentation.largestFreeBlock)}.`
    : "Its holes are not known, so it could also be fragmented.";

/** @param {{bytes: number, frames: import("./types.js").Frame[]}[]} pins */
const describePins = (pins) =>
  pins.map(({ bytes, frames }) => ({ note: `pins ${formatSize(bytes)}`, frames }));

/** @param {Facts} facts */
function whyUndecided({ checks }) {
  return (
    checks.find(({ passed }) => !passed)?.message.concat(".") ??
    'To tell a leak from data in use, repeat the work: use `emheap run --scenario FILE --cycles N`, or mark("cycle").'
  );
}

/** @type {Record<FindingKind, (facts: Facts) => Omit<Finding, "kind">>} */
const WORDING = {
  "stack-overflow": ({ file }) => ({
    headline: "The C stack overflowed.",
    evidence: [
      "Unless this is a recursion without end, link with a larger -sSTACK_SIZE. The call stack was:",
      ...(readOverflow(file) ?? []).map((line) => `      ${line}`),
    ],
    stacks: [],
  }),
  leak: describeLeak,
  "heap growth": ({ raw, checks, breakdown }) => {
    const { value = 0, stacks = [] } = checks.find(({ name }) => name === "growth-heap") ?? {};
    return {
      headline: "The heap is still growing: its free space is in gaps that new blocks do not fit.",
      evidence: [
        `It gains ${formatSize(value)} of free space ${raw.seconds > 0 ? "a second" : "a cycle"}.`,
        `${describeFreeSpace(breakdown)}.`,
      ],
      stacks: describePins(stacks),
    };
  },
  fragmentation: ({ raw, breakdown }) => ({
    headline: "This is fragmentation: free space is in pieces too small to use.",
    evidence: [
      `${describeFreeSpace(breakdown)}, but ${formatSize(raw.scatteredBytes)} of it is in ${countOf(raw.smallHoles, "small hole")}.`,
      describeLargestHole(breakdown),
    ],
    stacks: describePins(breakdown.pins),
  }),
  "high-water mark": ({ breakdown }) => ({
    headline: "This is a high-water mark: the blocks were freed, but wasm memory never shrinks.",
    evidence: [
      `${formatSize(breakdown.peakBytes)} was live at the peak, and ${formatSize(breakdown.accounts.liveBlocks)} is now. ${describeFreeSpace(breakdown)}.`,
      describeLargestHole(breakdown),
    ],
    stacks: breakdown.heapGrowth.map(({ bytes, frames }) => ({
      note: `made the heap grow by ${formatSize(bytes)}`,
      frames,
    })),
  }),
  "moving realloc": ({ file, breakdown, raw: { movingRealloc: moved } }) => ({
    headline:
      "A realloc set the heap's size: while it copied, the heap held the old block and the new.",
    evidence: [
      `That took ${formatSize(moved.heldBytes)} with the other live blocks, although the peak is ${formatSize(breakdown.peakBytes)}. ${describeFreeSpace(breakdown)}.`,
      "Allocate the final size at the start, or keep the data in pieces.",
    ],
    stacks: [
      {
        note: `moved ${formatSize(moved.oldSize)} into a block of ${formatSize(moved.newSize)}`,
        frames: file.framesOf(moved.stack),
      },
    ],
  }),
  "out-of-memory": ({ file, raw, largestHolders }) => {
    const mark = file.snapshots[raw.outOfMemorySnapshot - 1];
    return {
      headline: "The app ran out of memory.",
      evidence: [
        `An allocation failed at ${formatSeconds(mark.timeMs)}, with ${formatSize(mark.counters.liveBytes)} live.`,
      ],
      stacks: largestHolders(mark),
    };
  },
  instances: ({ checks }) => ({
    headline: "Instances pile up, and each keeps its whole wasm memory.",
    evidence: (checks.find(({ name }) => name === "growth-instances")?.growing ?? []).map(
      ({ name, perCycle }) => `${formatNumber(perCycle)} more a cycle: ${name}.`,
    ),
    stacks: [],
  }),
  unfinished: ({ snapshot, checks, largestHolders }) => ({
    headline: "This is not a whole run, so it cannot rule out a leak.",
    evidence: checks.flatMap(({ name, message }) => (name === "ending" ? `${message}.` : [])),
    stacks: largestHolders(snapshot),
  }),
  level: ({ file, snapshot, raw, checks, largestHolders }) => ({
    headline: `No leak${file.notes("sibling").length > 0 ? " in this instance" : ""}: nothing grows ${raw.seconds > 0 ? "over time" : "from cycle to cycle"}.`,
    evidence: [
      `${formatSize(snapshot.counters.liveBytes)} is live.`,
      raw.seconds > 0
        ? `${formatSeconds(1000 * raw.seconds)} were judged.`
        : `${raw.cycles} cycles were judged.`,
      ...checks.flatMap(({ note }) => note ?? []),
      ...(file.notes("sibling").length > 0
        ? [
            `The run has ${countOf(file.notes("sibling").length, "more instance")}, which may leak. \`emheap check\` judges them all.`,
          ]
        : []),
    ],
    stacks: largestHolders(snapshot),
  }),
  undecided: (facts) => ({
    headline: "This recording cannot say whether there is a leak.",
    evidence: [`${formatSize(facts.snapshot.counters.liveBytes)} is live.`, whyUndecided(facts)],
    stacks: facts.largestHolders(facts.snapshot),
  }),
  unreachable: ({
    file,
    raw: { unreachableTotals: totals, unreachable, unreachableFindings },
  }) => ({
    leaks: readFindings(file, unreachableFindings, false),
    leakCount: unreachableFindings.count,
    headline: "Some blocks have leaked, unless JavaScript keeps their addresses.",
    evidence: [
      `Nothing in the wasm points at ${countOf(totals[C.EMHEAP_LIVE_BYTES], "byte")} in ${countOf(totals[C.EMHEAP_LIVE_BLOCKS], "block")}.`,
    ],
    stacks: unreachable.stacks.map(({ metrics, stack }) => ({
      note: countOf(metrics[C.EMHEAP_LIVE_BYTES], "byte"),
      frames: file.framesOf(stack),
    })),
  }),
};

/**
 * Judges the recording up to a snapshot. There is at least one finding, and the first is the verdict.
 * @param {ProfileFile} file
 * @param {import("./types.js").Snapshot} snapshot
 * @param {Breakdown} breakdown
 * @param {import("./types.js").Filter & {warmup?: number, findingLimit?: number, stacksEach?: number, isRunning?: boolean}} filter
 * @param {number} [limit] of the stacks in each finding
 * @returns {{findings: Finding[], badFrees: import("./types.js").BadFree[]}}
 */
export function diagnose(file, snapshot, breakdown, filter, limit) {
  const { warmup = DEFAULT_WARMUP, findingLimit, stacksEach, isRunning } = filter;
  /** @type {RawDiagnosis} */
  const raw = file.ask({
    ask: "diagnosis",
    findingLimit,
    ...judgingRequest(file, snapshot.number, filter, { warmup, limit, stacksEach, isRunning }),
  });
  /** @type {Facts["largestHolders"]} */
  const largestHolders = ({ number }) =>
    file
      .rank({ ask: "diff", view: file.view(number, { ...filter, allHeaps: true }), limit })
      .gains.stacks.map(({ metrics, frames }) => ({
        note: `holds ${formatSize(metrics[C.EMHEAP_LIVE_BYTES])}`,
        frames,
      }));
  const checks = raw.checks.map((each) => wordCheck(each, raw, file));
  const findings = raw.findings.map((finding) => {
    const kind = C.EMHEAP_FINDING_NAMES[finding];
    return { kind, ...WORDING[kind]({ file, snapshot, breakdown, raw, checks, largestHolders }) };
  });
  return { findings, badFrees: readBadFrees(file, raw.badFrees) };
}
