// Where a snapshot's linear memory goes. src/model/memory_breakdown.h has the order of the figures.
import { readGauges } from "./gauges.js";

export const ACCOUNTS = {
  staticData: "static data",
  stack: "C stack",
  liveBlocks: "live blocks",
  allocatorOverhead: "allocator overhead",
  freeInHeap: "free inside the heap",
  otherSbrk: "other sbrk users",
  neverUsed: "never yet used",
  profilerTables: "emheap's tables",
  unexplained: "unexplained",
};

const MAP_USES = ["used", "free", "sbrk", "tables"];
const SIZE_CLASSES = 41;
const [GROWN_BYTES, GROWN_TIMES, LARGEST_REQUEST, PINNED_BYTES] = [0, 1, 2, 3];

/**
 * @typedef {Record<keyof typeof ACCOUNTS, number>} Accounts
 * @typedef {ReturnType<typeof readSpace>} Space
 */

/** @param {number} bits */
export const sizesInClass = (bits) => ({
  minSize: Math.floor(2 ** (bits - 1)),
  maxSize: 2 ** bits - 1,
});

/** @param {number[]} figures */
const asAccounts = (figures) =>
  /** @type {Accounts} */ (
    Object.fromEntries(Object.keys(ACCOUNTS).map((key, i) => [key, figures[i]]))
  );

/** @param {number[]} figures */
function asSurvey([start, cellSize, largestFreeBlock, ...rest]) {
  if (cellSize === 0) return undefined;
  const holes = Array.from({ length: SIZE_CLASSES }, (_, bits) => ({
    ...sizesInClass(bits),
    count: rest[2 * bits + 1],
    bytes: rest[2 * bits],
  }));
  /** @type {Record<string, number>[]} */
  const cells = [];
  for (
    let at = 2 * SIZE_CLASSES;
    rest.slice(at, at + MAP_USES.length).some(Boolean);
    at += MAP_USES.length
  ) {
    cells.push(Object.fromEntries(MAP_USES.map((use, i) => [use, rest[at + i]])));
  }
  return {
    largestFreeBlock,
    holes: holes.filter(({ count }) => count > 0),
    map: { start, cellSize, cells },
  };
}

/**
 * The accounts at every snapshot, and the rest at one.
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {number} snapshot
 */
export function readHistory(file, snapshot) {
  /** @type {{accounts: number[][], survey: number[], growths: [number, number, number, number, number[]][]}} */
  const answer = file.ask({ ask: "space", view: { file: file.index, snapshot } });
  return {
    accounts: answer.accounts.map(asAccounts),
    survey: asSurvey(answer.survey),
    growths: answer.growths.map(
      ([microseconds, previousBytes, memoryBytes, requestedBytes, stack]) => ({
        timeMs: microseconds / 1000,
        previousBytes,
        memoryBytes,
        requestedBytes,
        frames: file.framesOf(stack),
      }),
    ),
  };
}

/**
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {import("./types.js").Snapshot} snapshot
 * @param {import("./types.js").Filter} filter
 * @param {number} [limit] of the stacks in each list
 */
export function readSpace(file, { number, timeMs, counters }, filter, limit) {
  const { accounts, survey, growths } = readHistory(file, number);
  const view = file.view(number, { ...filter, allHeaps: true });
  /** @param {number} effect */
  const ranked = (effect) => file.rank({ ask: "effect", view, effect, limit }).gains.stacks;
  return {
    memoryBytes: counters.memoryBytes,
    peakBytes: counters.peakBytes,
    accounts: accounts[number - 1],
    survey,
    memoryGrowths: growths.filter((growth) => growth.timeMs <= timeMs),
    heapGrowth: ranked(GROWN_BYTES).map(({ metrics, frames }) => ({
      bytes: metrics[GROWN_BYTES],
      times: metrics[GROWN_TIMES],
      largestRequest: metrics[LARGEST_REQUEST],
      frames,
    })),
    pins: ranked(PINNED_BYTES).map(({ metrics, frames }) => ({
      bytes: metrics[PINNED_BYTES],
      frames,
    })),
    outside: readGauges(file, number)
      .gauges.filter(({ value }) => value > 0)
      .map(({ perCycle: _, grewIn: __, ...gauge }) => gauge),
  };
}
