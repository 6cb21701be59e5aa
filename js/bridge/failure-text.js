// What the console messages about a failed allocation and about a stack overflow have in common.
import { inMegabytes } from "./console.js";
import { printable } from "./printable.js";

const LINES_SHOWN = 12;
const LONGEST_NAME_SHOWN = 160;
const LONGEST_CYCLE = 8;
const MIN_REPEATS = 4;

/** @param {number} bytes */
export function describeSize(bytes) {
  return `${bytes} bytes${bytes >= 2 ** 20 ? ` (${inMegabytes(bytes)})` : ""}`;
}

/**
 * A long template's name loses its middle. The profile has it whole.
 * @param {string} name
 */
function describeFrame(name) {
  const half = LONGEST_NAME_SHOWN / 2;
  const short = name.length > 2 * half ? `${name.slice(0, half)}…${name.slice(-half)}` : name;
  return `at ${printable(short)}`;
}

/**
 * The shortest group of frames that starts at `start` and repeats, or else that one frame.
 * @param {string[]} stack
 * @param {number} start
 */
function findRecursion(stack, start) {
  for (let length = 1; length <= LONGEST_CYCLE; length++) {
    let end = start + length;
    while (end < stack.length && stack[end] === stack[end - length]) end++;
    const times = Math.floor((end - start) / length);
    if (times >= MIN_REPEATS) return { length, times };
  }
  return { length: 1, times: 1 };
}

/**
 * A line for each of the innermost frames. A recursion is shown once, with its count.
 * @param {string[]} stack innermost first
 */
export function describeStack(stack) {
  const lines = [];
  let at = 0;
  while (at < stack.length && lines.length < LINES_SHOWN) {
    const { length, times } = findRecursion(stack, at);
    lines.push(...stack.slice(at, at + length).map(describeFrame));
    const frames = length === 1 ? "the frame" : `the ${length} frames`;
    if (times > 1) lines.push(`… ${frames} above, ${times - 1} more times`);
    at += length * times;
  }
  return at < stack.length ? [...lines, "…"] : lines;
}

/** @param {string} line of a stack */
export const indent = (line) => `      ${line}`;
