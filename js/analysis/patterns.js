// Matches users' filters and suppressions against frames, in every form in which one is printed.
import { describeFrame, plainName, shortName } from "./frame-text.js";
import { baseName, endingsOf } from "./printed-paths.js";

/** @typedef {import("./types.js").Frame} Frame */

/** What tells two static functions of one name apart, as in "helper [mesh]". */
const QUALIFIER = / \[[^[]+\]$/;

/** @type {WeakMap<Frame, string[]>} */
const namesOfFrames = new WeakMap();

/** @param {Frame} frame */
function namesOf(frame) {
  const { name, file } = frame;
  const names = namesOfFrames.get(frame) ?? [
    ...new Set([name, plainName(name), shortName(name), ...(file === undefined ? [] : [file])]),
    ...(QUALIFIER.test(name) ? [name.replace(QUALIFIER, "")] : []),
  ];
  namesOfFrames.set(frame, names);
  return names;
}

/**
 * Keeps a pattern that ends in a line number from matching a longer number.
 * @param {string} pattern as the user wrote it
 */
export const endOfLine = (pattern) => (/[^:]:\d+$/.test(pattern) ? "(?!\\d)" : "");

/**
 * A pattern matches a frame's name, whole or as printed, or its file. One that has a line number also
 * matches `file:line`, and the frame as printed with any number of its file's folders.
 * @param {RegExp & {pattern?: string}} regExp `pattern` is as the user wrote it
 * @param {Frame} frame
 */
export function matchesFrame(regExp, frame) {
  if (namesOf(frame).some((text) => regExp.test(text))) return true;
  if (!frame.line || !/[^:?]:[[(\\]*(\d|d\b)/.test(regExp.pattern ?? regExp.source)) return false;
  const { file = "", line } = frame;
  const hasFolder = /[\\/]/.test(regExp.pattern ?? regExp.source);
  const paths = hasFolder ? endingsOf(file) : [baseName(file), file];
  return [
    ...paths.flatMap((path) => [`${path}:${line}`, describeFrame(frame, false, path)]),
    describeFrame(frame, true),
  ].some((text) => regExp.test(text));
}

/**
 * A filter, which matches as a regular expression and also as plain text, so that a name can be
 * pasted. Throws a SyntaxError for text that is neither a regular expression nor like a name.
 * @param {string} pattern
 */
export function parseFilter(pattern) {
  const asText = pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + endOfLine(pattern);
  try {
    const source = new RegExp(pattern).source + endOfLine(pattern);
    return Object.assign(new RegExp(`${source}|${asText}`), { pattern });
  } catch (error) {
    if (!/^[\w~][^|\\]*$/.test(pattern)) throw error;
    return Object.assign(new RegExp(asText), { pattern });
  }
}

/**
 * The line of a suppression file that hides the stacks through one frame.
 * @param {Frame} frame
 */
export const suppressionFor = (frame) =>
  `leak:^${describeFrame(frame, false)}$`.replace(/^leak:\^(.*:\d+\))\$$/s, "leak:$1");
