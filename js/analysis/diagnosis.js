// Says whether a large memory is a leak, a high-water mark or fragmentation. docs/memory.md has the rules.
import { check, hasEnoughCycles } from "./check.js";
import { OUT_OF_MEMORY } from "./profile-file.js";
import { readRetainers } from "./retainers.js";
import { countOf, formatNumber, formatSize } from "./sizes.js";

/**
 * @typedef {import("./profile-file.js").ProfileFile} ProfileFile
 * @typedef {import("./space.js").Space} Space
 * @typedef {{kind: string, headline: string, evidence: string[], stacks: {note: string, frames: import("./types.js").Frame[]}[]}} Finding
 */

const WARMUP = 1;
const LEAST_FREE = 2 ** 20;
const TELLING_SHARE = 1 / 8;
const SMALL_HOLE_SHARE = 1 / 16;

/**
 * @param {ProfileFile} file
 * @param {import("./types.js").Filter} filter
 * @param {number | undefined} limit
 * @returns {Finding[]}
 */
function findGrowth(file, filter, limit) {
  if (!hasEnoughCycles(file, WARMUP)) return [];
  const failed = check(file, filter, { warmup: WARMUP, limit }).checks.filter(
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
  const guilty = failed.flatMap((each) => each.stacks);
  const stacks = guilty.map(({ bytes, frames, grewIn = 0 }) => ({
    note: `${countOf(bytes, "byte")} a cycle${howOften(grewIn)}`,
    frames,
  }));
  const isAllListed = failed.every((each) => each.stacks.length === each.stackCount);
  const isOneOff =
    isAllListed &&
    [...guilty, ...failed.flatMap(({ growing = [] }) => growing)].every(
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
    note: `holds ${formatSize(metrics[0])}`,
    frames,
  }));
}

/**
 * @param {ProfileFile} file
 * @param {import("./types.js").Filter} filter
 * @param {number | undefined} limit
 * @returns {Finding[]}
 */
function findFailure(file, filter, limit) {
  return file
    .marksLabelled(OUT_OF_MEMORY)
    .slice(0, 1)
    .map((mark) => ({
      kind: OUT_OF_MEMORY,
      headline: "The app ran out of memory.",
      evidence: [
        `An allocation failed at ${(mark.timeMs / 1000).toFixed(2)} s, with ${formatSize(mark.counters.liveBytes)} live.`,
      ],
      stacks: largestHolders(file, mark, filter, limit),
    }));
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
  const { totals, lost } = readRetainers(file, snapshot.number, filter, limit);
  if (totals.unreachable.blocks === 0) return [];
  const { bytes, blocks } = totals.unreachable;
  return [
    {
      kind: "unreachable",
      headline: "Some blocks have leaked, unless JavaScript keeps their addresses.",
      evidence: [
        `Nothing in the wasm points at ${countOf(bytes, "byte")} in ${countOf(blocks, "block")}.`,
      ],
      stacks: lost.map(({ retainedBytes, frames }) => ({
        note: countOf(retainedBytes, "byte"),
        frames,
      })),
    },
  ];
}

/**
 * @param {Space} space
 * @returns {Finding[]}
 */
function findFreeSpace({ accounts, survey, peakBytes, heapGrowth, pins }) {
  const { freeInHeap, liveBlocks, allocatorOverhead } = accounts;
  const heap = freeInHeap + liveBlocks + allocatorOverhead;
  const small =
    survey?.holes.filter(({ maxSize }) => maxSize < SMALL_HOLE_SHARE * freeInHeap) ?? [];
  const [scattered, count] = [
    small.reduce((sum, { bytes }) => sum + bytes, 0),
    small.reduce((sum, holes) => sum + holes.count, 0),
  ];
  const free = `${formatSize(freeInHeap)} of the heap's ${formatSize(heap)} is free`;
  const largest = `The largest free block is ${formatSize(survey?.largestFreeBlock ?? 0)}.`;
  const fragmentation = {
    kind: "fragmentation",
    headline: "This is fragmentation: free space is in pieces too small to use.",
    evidence: [
      `${free}, but ${formatSize(scattered)} of it is in ${countOf(count, "small hole")}.`,
      largest,
    ],
    stacks: pins.map(({ bytes, frames }) => ({ note: `pins ${formatSize(bytes)}`, frames })),
  };
  const highWater = {
    kind: "high-water mark",
    headline: "This is a high-water mark: the blocks were freed, but wasm memory never shrinks.",
    evidence: [
      `${formatSize(peakBytes)} was live at the peak, and ${formatSize(liveBlocks)} is now. ${free}.`,
      survey ? largest : "Its holes are not known, so it could also be fragmented.",
    ],
    stacks: heapGrowth.map(({ bytes, frames }) => ({
      note: `made the heap grow by ${formatSize(bytes)}`,
      frames,
    })),
  };
  // Free space that was never live, as mimalloc keeps, is neither.
  const givenBack = Math.min(freeInHeap, peakBytes - liveBlocks) - scattered;
  return [
    { bytes: scattered, finding: fragmentation },
    { bytes: givenBack, finding: highWater },
  ]
    .filter(({ bytes }) => bytes >= Math.max(LEAST_FREE, TELLING_SHARE * heap))
    .sort((a, b) => b.bytes - a.bytes)
    .map(({ finding }) => finding);
}

/**
 * @param {ProfileFile} file
 * @param {import("./types.js").Snapshot} snapshot
 * @param {import("./types.js").Filter} filter
 * @param {number | undefined} limit
 * @returns {Finding}
 */
function describeLive(file, snapshot, filter, limit) {
  const isLevel = hasEnoughCycles(file, WARMUP) && snapshot.counters.untrackedBlocks === 0;
  const advice =
    'To tell a leak from data in use, repeat the work: use `emheap run --scenario FILE --cycles N`, or mark("cycle").';
  return {
    kind: isLevel ? "level" : "undecided",
    headline: isLevel
      ? "No leak: nothing grows from cycle to cycle."
      : "This recording cannot say whether there is a leak.",
    evidence: [
      `${formatSize(snapshot.counters.liveBytes)} is live.`,
      ...(isLevel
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
 * @param {Space} space
 * @param {import("./types.js").Filter} filter
 * @param {number} [limit]
 */
export function diagnose(file, snapshot, space, filter, limit) {
  const found = [
    ...findGrowth(file, filter, limit),
    ...findFreeSpace(space),
    ...findFailure(file, filter, limit),
  ];
  return [
    ...(found.length > 0 ? found : [describeLive(file, snapshot, filter, limit)]),
    ...findUnreachable(file, snapshot, filter, limit),
  ];
}
