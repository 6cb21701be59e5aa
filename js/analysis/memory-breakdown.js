// Reads the memory breakdown: what each byte of the linear memory is used for, how fragmented the heap
// is, and which stacks made it so. src/model/memory_breakdown.h defines the figures.
import {
  EMHEAP_ACCOUNT_NAMES,
  EMHEAP_GROWN_BYTES,
  EMHEAP_GROWN_TIMES,
  EMHEAP_HOLE_ROW_FIELDS,
  EMHEAP_LARGEST_REQUEST,
  EMHEAP_MAP_USE_NAMES,
  EMHEAP_PINNED_BYTES,
} from "../../dist/definitions.js";
import { readStackUse } from "./c-stack.js";
import { readGauges } from "./gauges.js";
import { rowsOf } from "./rows.js";
import { sizesInClass } from "./sizes.js";

/**
 * @typedef {(typeof EMHEAP_ACCOUNT_NAMES)[number]} Account
 * @typedef {ReturnType<typeof readBreakdown>} Breakdown
 * @typedef {{largestFreeBlock: number, holes: number[][], start: number, cellSize: number, cells: number[][]}} RawFragmentation
 * @typedef {{microseconds: number, previousBytes: number, memoryBytes: number, requestedBytes: number, stack: number[]}} RawGrowth
 */

/** @type {Record<Account, string>} */
const ACCOUNT_TITLES = {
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

export const UNSEEN_WHEN_ATTACHED =
  "The module was attached, so its C stack counts as static data, and nothing outside malloc is measured. Those need a module that is linked with emheap.";

/** What to show in place of a stack, for a growth of the memory that no allocation caused. */
export const GROWTH_WITHOUT_STACK = "emheap's tables, or JavaScript";

/**
 * The accounts as the rows of a table for users.
 * @param {Breakdown} breakdown
 */
export const listAccounts = ({ accounts }) =>
  EMHEAP_ACCOUNT_NAMES.map((name) => ({
    name,
    title: ACCOUNT_TITLES[name],
    bytes: accounts[name],
  }));

/** @param {RawFragmentation} raw */
function asFragmentation({ largestFreeBlock, holes, start, cellSize, cells }) {
  return {
    largestFreeBlock,
    holes: rowsOf(EMHEAP_HOLE_ROW_FIELDS, holes).map(({ sizeClass, count, bytes }) => ({
      ...sizesInClass(sizeClass),
      count,
      bytes,
    })),
    map: { start, cellSize, cells: rowsOf(EMHEAP_MAP_USE_NAMES, cells) },
  };
}

/**
 * The accounts at every snapshot, every growth of the memory, and the fragmentation at one snapshot.
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {number} [snapshot] whose fragmentation is wanted
 */
export function readMemoryHistory(file, snapshot = 0) {
  /** @type {{accounts: number[][], fragmentation?: RawFragmentation, growths: RawGrowth[]}} */
  const { accounts, fragmentation, growths } = file.ask({
    ask: "memory",
    view: { file: file.index, snapshot },
  });
  return {
    accounts: rowsOf(EMHEAP_ACCOUNT_NAMES, accounts),
    fragmentation: fragmentation && asFragmentation(fragmentation),
    growths: growths.map(({ microseconds, stack, ...sizes }) => ({
      timeMs: microseconds / 1000,
      ...sizes,
      frames: file.framesOf(stack),
    })),
  };
}

/**
 * All that is known about the memory at one snapshot.
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {import("./types.js").Snapshot} snapshot
 * @param {import("./types.js").Filter} filter
 * @param {number} [limit] of the stacks in each list
 */
export function readBreakdown(file, { number, timeMs, counters }, filter, limit) {
  const { accounts, fragmentation, growths } = readMemoryHistory(file, number);
  const view = file.view(number, { ...filter, allHeaps: true });
  /** @type {import("./types.js").RankedStack[][]} */
  const rankings = [];
  /**
   * It is slow and most verdicts do not need it, so it waits until it is asked for.
   * @param {number} effect an emheap_heap_effect
   */
  const rankedBy = (effect) =>
    (rankings[effect] ??= file.rank({ ask: "effect", view, effect, limit }).gains.stacks);
  return {
    memoryBytes: counters.memoryBytes,
    peakBytes: counters.peakBytes,
    accounts: accounts[number - 1],
    cStacks: readStackUse(file, number, accounts[number - 1]),
    fragmentation,
    memoryGrowths: growths.filter((growth) => growth.timeMs <= timeMs),
    get heapGrowth() {
      return rankedBy(EMHEAP_GROWN_BYTES).map(({ metrics: effects, frames }) => ({
        bytes: effects[EMHEAP_GROWN_BYTES],
        times: effects[EMHEAP_GROWN_TIMES],
        largestRequest: effects[EMHEAP_LARGEST_REQUEST],
        frames,
      }));
    },
    get pins() {
      return rankedBy(EMHEAP_PINNED_BYTES).map(({ metrics: effects, frames }) => ({
        bytes: effects[EMHEAP_PINNED_BYTES],
        frames,
      }));
    },
    outside: readGauges(file, number).gauges.filter(
      ({ kind, value }) => value > 0 && kind !== "overflow",
    ),
  };
}
