// Puts stacks, findings, failed checks and retaining paths into plain text.
import { EMHEAP_PLACEHOLDER_NAMES, EMHEAP_PLACEHOLDER_NO_CALLERS } from "../../dist/definitions.js";
import { printable } from "../bridge/printable.js";
import { headlineOf } from "./findings.js";
import { describeFrame, shortName } from "./frame-text.js";
import { isLibrary, isUnnamed } from "./library.js";
import { countOf, formatNumber } from "./sizes.js";

export { describeFrame, shortName } from "./frame-text.js";
export { baseName, printedPath } from "./printed-paths.js";

/**
 * @typedef {object} Wording
 * @property {number} depth how many frames to show of a stack; 0 for all, with whole names
 * @property {number} [stacksEach] how many stacks to show of a finding; 1 by default
 * @property {string} [period] "cycle" or "second", if the figures are for one
 * @property {number} [cycles] how many were judged
 */

/** How many frames of a stack to show. */
export const DEFAULT_DEPTH = 12;

/**
 * One of embind's invokers, or a package's function that has no name.
 * @param {import("./types.js").Frame | undefined} frame
 */
const saysNothing = (frame) =>
  frame?.kind === "library" &&
  (isUnnamed(frame.name) || shortName(frame.name).startsWith("emscripten::internal::"));

/**
 * Shows a run of library frames in one language as the one that was called first.
 * @param {import("./types.js").Frame[]} frames leaf first
 */
function foldLibraries(frames) {
  const rest = frames.filter((frame) => !saysNothing(frame));
  const inLibrary = rest.map(isLibrary);
  // With nothing of the user's to show, the library's own functions are what there is to read.
  const hasOwn = rest.some(
    ({ kind }, i) => !inLibrary[i] && (kind === "wasm" || kind === "script"),
  );
  const folds = hasOwn ? inLibrary : rest.map(({ kind }) => kind === "library");
  /** @param {number} i */
  const isScript = (i) => rest[i].kind === "script";
  return rest.filter((_, i) => !(folds[i] && folds[i + 1] && isScript(i) === isScript(i + 1)));
}

/**
 * A line for each frame, leaf first. Unless the whole stack is asked for, libraries are folded, and the
 * nearest JavaScript caller is shown however deep it is.
 * @param {import("./types.js").Frame[]} frames
 * @param {number} depth 0 for the whole stack
 * @param {import("./types.js").Frame} [blamed] is also shown however deep it is
 */
export function describeStack(frames, depth, blamed) {
  if (depth === 0) return frames.map((frame) => describeFrame(frame, true));
  const kept = foldLibraries(frames);
  const caller = kept.findIndex((frame) => frame.kind === "script" && !isLibrary(frame));
  const pinned = [caller, blamed ? kept.indexOf(blamed) : -1];
  /** @param {number} i */
  const isShown = (i) => i < depth || pinned.includes(i);
  return kept.flatMap((frame, i) => {
    if (isShown(i)) return describeFrame(frame, false);
    return isShown(i - 1) ? "…" : [];
  });
}

/** @param {import("./types.js").Frame} frame */
const isNoCallers = ({ name }) => name === EMHEAP_PLACEHOLDER_NAMES[EMHEAP_PLACEHOLDER_NO_CALLERS];

/**
 * @param {import("./types.js").Finding} finding
 * @param {Wording} wording
 */
function describeFinding(finding, { depth, period, cycles, stacksEach = 1 }) {
  const { bytes, blocks, frame, stackCount } = finding;
  const stacks = finding.stacks.slice(0, stacksEach);
  const each = period ? ` a ${period}` : "";
  /** @param {{blocks?: number}} of */
  const where = ({ blocks = 0 }) =>
    blocks > 0 ? `in ${countOf(blocks, "block")}` : "as its blocks get larger";
  const grewIn = finding.stacks.reduce((most, { grewIn = 0 }) => Math.max(most, grewIn), 0);
  const periods = period === "second" ? "spans of time" : "cycles";
  const facts = [
    `${countOf(bytes, "byte")}${each} ${where({ blocks })}`,
    cycles ? `; it grew in ${grewIn} of ${cycles} ${periods}` : "",
    stackCount > 1 && stacks.length === 1
      ? `. The largest of ${formatNumber(stackCount)} stacks:`
      : "",
  ];
  const lacksCallers = finding.stacks[0]?.frames.some(isNoCallers);
  return [
    "",
    `  ${headlineOf(finding, period)}`,
    `    ${facts.join("")}`,
    ...stacks.flatMap((stack) => [
      ...(stacks.length > 1 ? [`    ${countOf(stack.bytes, "byte")} ${where(stack)}:`] : []),
      ...describeStack(stack.frames, depth, frame).map((line) => `      ${line}`),
    ]),
    ...(frame && (isNoCallers(frame) || (lacksCallers && isLibrary(frame)))
      ? ['    To get its line, call emheap.setCallers("all") before the work.']
      : []),
    ...finding.suppressions.map((line, i) => `    ${i ? " ".repeat(12) : "To suppress:"} ${line}`),
  ];
}

/**
 * @param {import("./types.js").Finding[]} findings
 * @param {number} count with those that are not listed
 * @param {Wording} wording
 */
export function describeFindings(findings, count, wording) {
  const rest = count - findings.length;
  return [
    ...findings.flatMap((finding) => describeFinding(finding, wording)),
    ...(rest > 0 ? ["", `  and ${formatNumber(rest)} more`] : []),
  ];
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
 * The lines that follow a check's message: its note, and the findings, stacks or gauges that made it fail.
 * @param {import("./types.js").Check} check
 * @param {import("./types.js").Check[]} checks all of its verdict's, so that no finding is shown twice
 * @param {Wording} wording
 */
export function describeCauses(check, checks, wording) {
  const { depth } = wording;
  const { name, stacks, stackCount, cycles, seconds, growing, passed, note } = check;
  const [period, periods] = seconds ? ["second", "spans of time"] : ["cycle", "cycles"];
  const findings = describeFindings(check.findings, check.findingCount, {
    ...wording,
    ...(cycles && { period, cycles }),
  });
  if (check.badFrees) return check.badFrees.flatMap((each) => describeBadFree(each, depth));
  if (growing && !passed) {
    const areShown = checks.some((each) => each.name === "growth" && !each.passed);
    return [
      ...growing.map(({ name, perCycle, grewIn }) =>
        printable(
          `  ${formatNumber(perCycle)} a ${period}: ${name}; it grew in ${grewIn} of ${cycles} ${periods}`,
        ),
      ),
      ...(areShown ? [] : findings),
    ];
  }
  const notes = note ? [`     ${note}`] : [];
  if (findings.length > 0) return [...notes, ...findings];
  /** @param {import("./types.js").CheckStack} stack */
  const share = ({ bytes }) => {
    const size = countOf(bytes, "byte");
    if (name === "growth-heap") return `pins ${size} of gaps`;
    return name === "heap" ? `made the heap grow by ${size}` : size;
  };
  const rest = stackCount - stacks.length;
  return [
    ...notes,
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
