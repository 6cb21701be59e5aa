// Says whether a large memory is a leak, a high-water mark or fragmentation. docs/memory.md has the rules.
import { EMHEAP_LIVE_BYTES } from "../../dist/definitions.js";
import { OUT_OF_MEMORY, STACK_OVERFLOW } from "../bridge/mark-labels.js";
import { readOverflow } from "./c-stack.js";
import { check, DEFAULT_WARMUP, hasEnoughCycles } from "./check.js";
import { readRetainers } from "./retainers.js";
import { countOf, formatNumber, formatSeconds, formatSize } from "./sizes.js";

/**
 * @typedef {import("./profile-file.js").ProfileFile} ProfileFile
 * @typedef {import("./memory-breakdown.js").Breakdown} Breakdown
 */

/**
 * One conclusion about the memory. `emheap memory --json` prints it as it stands.
 * @typedef {object} Finding
 * @property {"stack-overflow" | "leak" | "fragmentation" | "high-water mark" | "out-of-memory" | "unreachable" | "level" | "undecided"} kind
 *   Code goes by the kind, and never by the headline.
 * @property {string} headline
 * @property {string[]} evidence sentences
 * @property {{note: string, frames: import("./types.js").Frame[]}[]} stacks
 */

// Free space is worth a finding when it is at least this many bytes, and this share of the heap.
const LEAST_FREE_BYTES = 2 ** 20;
const LEAST_FREE_SHARE = 1 / 8;

// A hole is small when it is under this share of all free space.
const SMALL_HOLE_SHARE = 1 / 16;

/**
 * @param {ProfileFile} file
 * @param {import("./types.js").Filter} filter
 * @param {number | undefined} limit
 * @returns {Finding[]}
 */
function findGrowth(file, filter, limit) {
  if (!hasEnoughCycles(file, DEFAULT_WARMUP)) return [];
  const failed = check(file, filter, { warmup: DEFAULT_WARMUP, limit }).checks.filter(
    ({ passed, cycles }) => !passed && cycles,
  );
  if (failed.length === 0) return [];
  const { cycles = 0 } = failed[0];
  /** @param {number} grewIn */
  const howOften = (grewIn) => (grewIn < cycles ? `, in ${grewIn} of ${cycles} cycles` : "");
  const evidence = failed.flatMap(
    ({ growing, value, stackCount }) =>
      growing?.map(
        ({ name, perCycle, grewIn }) =>
          `${name}: ${formatNumber(perCycle)} more a cycle${howOften(grewIn)}.`,
      ) ??
      `Over ${cycles} cycles after the warm-up, ${countOf(stackCount, "stack")} grew by ${countOf(value, "byte")} a cycle.`,
  );
  const grown = failed.flatMap((each) => each.stacks);
  const stacks = grown.map(({ bytes, frames, grewIn = 0 }) => ({
    note: `${countOf(bytes, "byte")} a cycle${howOften(grewIn)}`,
    frames,
  }));
  const isAllListed = failed.every((each) => each.stacks.length === each.stackCount);
  const isOneOff =
    isAllListed &&
    [...grown, ...failed.flatMap(({ growing = [] }) => growing)].every(
      ({ grewIn }) => grewIn === 1,
    );
  const headline = isOneOff
    ? "This may be a leak: it grew only once after the warm-up."
    : "This is a leak: it keeps growing.";
  return [{ kind: "leak", headline, evidence, stacks }];
}

/**
 * @param {ProfileFile} file
 * @param {import("./types.js").Snapshot} snapshot
 * @param {import("./types.js").Filter} filter
 * @param {number | undefined} limit
 */
function largestHolders(file, snapshot, filter, limit) {
  const view = file.view(snapshot.number, { ...filter, allHeaps: true });
  return file.rank({ ask: "diff", view, limit }).gains.stacks.map(({ metrics, frames }) => ({
    note: `holds ${formatSize(metrics[EMHEAP_LIVE_BYTES])}`,
    frames,
  }));
}

/**
 * @param {ProfileFile} file
 * @param {import("./types.js").Filter} filter
 * @param {number | undefined} limit
 * @returns {Finding[]}
 */
function findOutOfMemory(file, filter, limit) {
  return file
    .marksLabelled(OUT_OF_MEMORY)
    .slice(0, 1)
    .map((mark) => ({
      kind: OUT_OF_MEMORY,
      headline: "The app ran out of memory.",
      evidence: [
        `An allocation failed at ${formatSeconds(mark.timeMs)}, with ${formatSize(mark.counters.liveBytes)} live.`,
      ],
      stacks: largestHolders(file, mark, filter, limit),
    }));
}

/**
 * @param {ProfileFile} file
 * @returns {Finding[]}
 */
function findStackOverflow(file) {
  const callStack = readOverflow(file);
  if (!callStack) return [];
  const remedy = "Unless this is a recursion without end, link with a larger -sSTACK_SIZE.";
  return [
    {
      kind: STACK_OVERFLOW,
      headline: "The C stack overflowed.",
      evidence: [`${remedy} The call stack was:`, ...callStack.map((line) => `      ${line}`)],
      stacks: [],
    },
  ];
}

/**
 * @param {ProfileFile} file
 * @param {import("./types.js").Snapshot} snapshot
 * @param {import("./types.js").Filter} filter
 * @param {number | undefined} limit
 * @returns {Finding[]}
 */
function findUnreachable(file, snapshot, filter, limit) {
  if (!snapshot.hasGraph) return [];
  const { totals, unreachable } = readRetainers(file, snapshot.number, filter, limit);
  if (totals.unreachable.blocks === 0) return [];
  const { bytes, blocks } = totals.unreachable;
  return [
    {
      kind: "unreachable",
      headline: "Some blocks have leaked, unless JavaScript keeps their addresses.",
      evidence: [
        `Nothing in the wasm points at ${countOf(bytes, "byte")} in ${countOf(blocks, "block")}.`,
      ],
      stacks: unreachable.groups.map(({ retainedBytes, frames }) => ({
        note: countOf(retainedBytes, "byte"),
        frames,
      })),
    },
  ];
}

/**
 * Tells scattered free space, which is fragmentation, from free space in large pieces, which is left
 * over from the peak. The finding that explains more bytes comes first.
 * @param {Breakdown} breakdown
 * @returns {Finding[]}
 */
function findFreeSpace({ accounts, fragmentation, peakBytes, heapGrowth, pins }) {
  const { freeInHeap, liveBlocks, allocatorOverhead } = accounts;
  const heap = freeInHeap + liveBlocks + allocatorOverhead;
  const small =
    fragmentation?.holes.filter(({ maxSize }) => maxSize < SMALL_HOLE_SHARE * freeInHeap) ?? [];
  const [scattered, count] = [
    small.reduce((sum, { bytes }) => sum + bytes, 0),
    small.reduce((sum, holes) => sum + holes.count, 0),
  ];
  const free = `${formatSize(freeInHeap)} of the heap's ${formatSize(heap)} is free`;
  const largest = `The largest free block is ${formatSize(fragmentation?.largestFreeBlock ?? 0)}.`;
  /** @type {Finding} */
  const fragmented = {
    kind: "fragmentation",
    headline: "This is fragmentation: free space is in pieces too small to use.",
    evidence: [
      `${free}, but ${formatSize(scattered)} of it is in ${countOf(count, "small hole")}.`,
      largest,
    ],
    stacks: pins.map(({ bytes, frames }) => ({ note: `pins ${formatSize(bytes)}`, frames })),
  };
  /** @type {Finding} */
  const highWater = {
    kind: "high-water mark",
    headline: "This is a high-water mark: the blocks were freed, but wasm memory never shrinks.",
    evidence: [
      `${formatSize(peakBytes)} was live at the peak, and ${formatSize(liveBlocks)} is now. ${free}.`,
      fragmentation ? largest : "Its holes are not known, so it could also be fragmented.",
    ],
    stacks: heapGrowth.map(({ bytes, frames }) => ({
      note: `made the heap grow by ${formatSize(bytes)}`,
      frames,
    })),
  };
  // Free space that was never live, as mimalloc keeps, is neither fragmentation nor a high-water mark.
  const givenBack = Math.min(freeInHeap, peakBytes - liveBlocks) - scattered;
  return [
    { bytes: scattered, finding: fragmented },
    { bytes: givenBack, finding: highWater },
  ]
    .filter(({ bytes }) => bytes >= Math.max(LEAST_FREE_BYTES, LEAST_FREE_SHARE * heap))
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ finding }) => finding);
}

/**
 * The finding for a recording in which nothing is wrong.
 * @param {ProfileFile} file
 * @param {import("./types.js").Snapshot} snapshot
 * @param {import("./types.js").Filter} filter
 * @param {number | undefined} limit
 * @returns {Finding}
 */
function describeLive(file, snapshot, filter, limit) {
  const isSteady = hasEnoughCycles(file, DEFAULT_WARMUP) && snapshot.counters.untrackedBlocks === 0;
  const advice =
    'To tell a leak from data in use, repeat the work: use `emheap run --scenario FILE --cycles N`, or mark("cycle").';
  return {
    kind: isSteady ? "level" : "undecided",
    headline: isSteady
      ? "No leak: nothing grows from cycle to cycle."
      : "This recording cannot say whether there is a leak.",
    evidence: [
      `${formatSize(snapshot.counters.liveBytes)} is live.`,
      ...(isSteady
        ? []
        : [
            snapshot.counters.untrackedBlocks
              ? "One could hide among its untracked blocks."
              : advice,
          ]),
    ],
    stacks: largestHolders(file, snapshot, filter, limit),
  };
}

/**
 * There is at least one finding, and the first is the verdict.
 * @param {ProfileFile} file
 * @param {import("./types.js").Snapshot} snapshot
 * @param {Breakdown} breakdown
 * @param {import("./types.js").Filter} filter
 * @param {number} [limit] of the stacks in each finding
 */
export function diagnose(file, snapshot, breakdown, filter, limit) {
  const found = [
    ...findStackOverflow(file),
    ...findGrowth(file, filter, limit),
    ...findFreeSpace(breakdown),
    ...findOutOfMemory(file, filter, limit),
  ];
  return [
    ...(found.length > 0 ? found : [describeLive(file, snapshot, filter, limit)]),
    ...findUnreachable(file, snapshot, filter, limit),
  ];
}
