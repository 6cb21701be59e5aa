// Words the double and invalid frees that the analyzer has found.
import { describeStack } from "./describe.js";
import { countOf } from "./sizes.js";

/**
 * @typedef {{count: number, free: number[], firstFree: number[], allocation: number[]}} RawBadFree
 * @typedef {import("./types.js").BadFree} BadFree
 */

// A warning is one line, with this many frames of each stack.
const FRAMES_IN_WARNING = 4;

/**
 * @param {import("./profile-file.js").ProfileFile} file
 * @param {RawBadFree[]} raw
 * @returns {BadFree[]}
 */
export const readBadFrees = (file, raw) =>
  raw.map(({ count, free, firstFree, allocation }) => ({
    count,
    frames: file.framesOf(free),
    firstFreeFrames: firstFree.length > 0 ? file.framesOf(firstFree) : null,
    allocationFrames: allocation.length > 0 ? file.framesOf(allocation) : null,
  }));

/** @param {BadFree} badFree */
export function warnOfBadFree({ count, frames, firstFreeFrames }) {
  /** @param {BadFree["frames"]} stack */
  const inLine = (stack) => describeStack(stack, FRAMES_IN_WARNING).join(" ← ");
  const what = firstFreeFrames
    ? `${countOf(count, "double free")} at ${inLine(frames)}, first freed at ${inLine(firstFreeFrames)}`
    : `${countOf(count, "double or invalid free")} at ${inLine(frames)}, with no earlier free known`;
  return `The app made ${what}. --max-unreachable fails on that.`;
}
