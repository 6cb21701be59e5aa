// How full the app's C stacks have been, and whether one has overflowed.
import { splitGaugeId } from "../bridge/gauges.js";
import { formatSize } from "./sizes.js";

// From this share on, a stack is close enough to its limit to say so.
const NEARLY_FULL = 0.75;

/**
 * @typedef {object} StackUse
 * @property {"main" | "other"} stack "other" is the fullest of the threads' and fibers' stacks.
 * @property {number} sizeBytes
 * @property {number} highWaterBytes
 * @property {boolean} isLowerBound whether the depth was seen only at allocations and snapshots
 */

/**
 * The high-water marks up to a snapshot.
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {number} snapshot
 * @param {{stack: number, staticData: number}} accounts at that snapshot
 * @returns {StackUse[]}
 */
export function readStackUse(file, snapshot, accounts) {
  const { stackPeakBytes, otherStackBytes, otherStackPeakBytes } =
    file.snapshots[snapshot - 1].counters;
  // Builds without stamps, and release 0.1.0, measure less. A snapshot has the figures of the thread
  // that took it, and only the main thread's stack is at lower addresses than the heap.
  const seen = file.snapshots
    .slice(0, snapshot)
    .filter(({ counters }) => counters.stackBase <= accounts.staticData + accounts.stack)
    .map(({ counters }) => counters.stackBase - counters.stackTopWatermark)
    .filter((bytes) => bytes <= accounts.stack)
    .reduce((most, bytes) => Math.max(most, bytes), 0);
  /** @type {StackUse[]} */
  const uses = [
    {
      stack: "main",
      sizeBytes: accounts.stack,
      highWaterBytes: stackPeakBytes || seen,
      isLowerBound: stackPeakBytes === 0,
    },
    {
      stack: "other",
      sizeBytes: otherStackBytes,
      highWaterBytes: otherStackPeakBytes,
      isLowerBound: false,
    },
  ];
  return uses.filter(({ sizeBytes }) => sizeBytes > 0);
}

/** @param {StackUse} use */
export function describeStackUse({ stack, sizeBytes, highWaterBytes, isLowerBound }) {
  const share = highWaterBytes / sizeBytes;
  const subject = stack === "main" ? "The C stack's" : "The fullest thread or fiber stack's";
  const amount = `${isLowerBound ? "at least " : ""}${formatSize(highWaterBytes)}`;
  const text = `${subject} high-water mark is ${amount} of ${formatSize(sizeBytes)} (${Math.floor(100 * share)}%).`;
  if (share < NEARLY_FULL) return text;
  return `${text} ${stack === "main" ? "Link with a larger -sSTACK_SIZE." : "Make it larger."}`;
}

/**
 * The lines of the call stack at which a C stack overflowed, or undefined if none did.
 * @param {import("./profile-file.js").ProfileFile} file
 */
export function readOverflow(file) {
  return file.gaugeIds
    .map(splitGaugeId)
    .find(({ kind }) => kind === "overflow")
    ?.name.split("\n");
}
