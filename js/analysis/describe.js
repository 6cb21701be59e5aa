// Puts frames, stacks, failed checks and retaining paths into plain text.
import { printable } from "../bridge/printable.js";
import { countOf, formatNumber } from "./sizes.js";

const LONGEST_NAME = 140;

/** How many frames of a stack to show. */
export const DEFAULT_DEPTH = 12;

/**
 * Drops libc++'s inline namespace from a C++ name. A name that is still too long loses its template
 * arguments, innermost first, and then its middle.
 * @param {string} name
 */
export function shortName(name, longest = LONGEST_NAME) {
  let short = name
    .replaceAll("std::__2::", "std::")
    .replaceAll(
      "std::basic_string<char, std::char_traits<char>, std::allocator<char>>",
      "std::string",
    );
  for (let before = ""; short.length > longest && short !== before; ) {
    before = short;
    short = short.replace(/(?<!operator<?)<[^<>]*>/g, "‹…›");
  }
  short = short.replaceAll("‹…›", "<…>");
  const half = Math.floor(longest / 2);
  return short.length <= longest ? short : `${short.slice(0, half)}…${short.slice(-half)}`;
}

/** @param {string} path */
export const baseName = (path) => path.replace(/^.*[\\/]/, "");

/**
 * @param {import("./types.js").Frame} frame
 * @param {boolean} whole whether to keep the whole name and the whole path
 */
export function describeFrame({ name, kind, file, line, column }, whole) {
  const shown = whole ? name : shortName(name);
  const place = [whole ? file : baseName(file ?? ""), line, column].filter(Boolean).join(":");
  return printable(`${kind === "heap" ? "heap " : ""}${shown}${line ? ` (${place})` : ""}`);
}

/**
 * A line for each frame, leaf first. Unless the whole stack is asked for, a run of the C++ library's
 * frames shows as the one that the app called, and the nearest JavaScript caller is always shown.
 * @param {import("./types.js").Frame[]} frames
 * @param {number} depth 0 for the whole stack
 */
export function describeStack(frames, depth) {
  if (depth === 0) return frames.map((frame) => describeFrame(frame, true));
  const inLibrary = frames.map(({ kind }) => kind === "library");
  const kept = frames.filter((_, i) => !(inLibrary[i] && inLibrary[i + 1]));
  const caller = kept.findIndex(({ kind }) => kind === "script");
  return kept.flatMap((frame, i) => {
    if (i < depth || i === caller) return describeFrame(frame, false);
    return i === depth || i === caller + 1 ? "…" : [];
  });
}

/**
 * @param {import("./types.js").BadFree} badFree
 * @param {number} depth
 */
function describeBadFree({ count, frames, firstFreeFrames, allocationFrames }, depth) {
  /** @type {(heading: string, stack: import("./types.js").Frame[] | null) => string[]} */
  const part = (heading, stack) =>
    stack ? [`  ${heading}`, ...describeStack(stack, depth).map((line) => `      ${line}`)] : [];
  return [
    "",
    ...part(countOf(count, firstFreeFrames ? "double free" : "double or invalid free"), frames),
    ...part("first freed at", firstFreeFrames),
    ...part("allocated at", allocationFrames),
    ...(firstFreeFrames
      ? []
      : ["  No earlier free is known. The link option stacks=verify keeps every recent one."]),
  ];
}

/**
 * The lines that follow a check's message: its note, and the stacks or the gauges that made it fail.
 * @param {import("./types.js").Check} check
 * @param {number} depth
 */
export function describeCauses(check, depth) {
  const { name, stacks, stackCount, cycles, seconds, growing, passed, note } = check;
  const [each, periods] = seconds ? ["a second", "spans of time"] : ["a cycle", "cycles"];
  /** @param {number} [grewIn] */
  const howOften = (grewIn) => `it grew in ${grewIn} of ${cycles} ${periods}`;
  if (check.badFrees) return check.badFrees.flatMap((each) => describeBadFree(each, depth));
  if (growing && !passed)
    return growing.map(({ name, perCycle, grewIn }) =>
      printable(`  ${formatNumber(perCycle)} ${each}: ${name}; ${howOften(grewIn)}`),
    );
  /** @param {import("./types.js").CheckStack} stack */
  const share = ({ bytes, blocks, blocksPerCycle, grewIn }) => {
    const size = countOf(bytes, "byte");
    if (blocksPerCycle !== undefined) {
      const where =
        blocksPerCycle > 0 ? `in ${countOf(blocksPerCycle, "block")}` : "as its blocks get larger";
      return `${size} ${each} ${where}; ${howOften(grewIn)}`;
    }
    if (name === "growth-heap") return `pins ${size} of gaps`;
    if (name === "heap") return `made the heap grow by ${size}`;
    return blocks === undefined ? size : `${size} in ${countOf(blocks, "block")}`;
  };
  const rest = stackCount - stacks.length;
  return [
    ...(note ? [`     ${note}`] : []),
    ...stacks.flatMap((stack) => [
      "",
      `  ${share(stack)}`,
      ...describeStack(stack.frames, depth).map((line) => `      ${line}`),
    ]),
    ...(rest > 0 ? ["", `  and ${formatNumber(rest)} more`] : []),
  ];
}

/**
 * A line that says how much garbage waited, and the lines of its stacks.
 * @param {import("./types.js").Garbage} garbage
 * @param {number} depth
 */
export function describeGarbage({ mostBytes, collections, stackCount, stacks }, depth) {
  const times = collections.filter(({ bytes }) => bytes > 0).length;
  const rest = stackCount - stacks.length;
  return [
    `Up to ${countOf(mostBytes, "byte")} waited for a finalizer, at ${times} of ${countOf(collections.length, "forced collection")}. Unforced, the engine may collect only after the wasm memory is full. Free these explicitly, as with delete().`,
    ...stacks.flatMap(({ bytes, blocks, frames }) => [
      "",
      `  up to ${countOf(bytes, "byte")} in ${countOf(blocks, "block")}`,
      ...describeStack(frames, depth).map((line) => `      ${line}`),
    ]),
    ...(rest > 0 ? ["", `  and ${formatNumber(rest)} more`] : []),
  ];
}

/**
 * @param {import("./types.js").PathStep} step
 * @param {boolean} whole whether to keep the whole name
 */
export function describeStep({ name = "", address, size = 0, offset, skipped }, whole) {
  if (skipped) return `… ${formatNumber(skipped)} more`;
  const block =
    address === undefined ? "" : `, ${countOf(size, "byte")} at 0x${address.toString(16)}`;
  return printable(
    `${offset === undefined ? "" : `+0x${offset.toString(16)} → `}${whole ? name : shortName(name)}${block}`,
  );
}
