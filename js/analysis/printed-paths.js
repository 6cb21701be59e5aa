// How much of a source file's path is printed: its name, and as many folders as tell it from the
// profile's other files. Two files that are both called index.ts are "menu/index.ts" and "list/index.ts".
import { isLibrary } from "./library.js";

/** @typedef {import("./types.js").Frame & {[PRINTED]?: string}} Frame */

/** A symbol, so that it is copied with its frame and stays out of JSON. */
const PRINTED = Symbol("printed path");

/** @param {string} path */
export const baseName = (path) => path.replace(/^.*[\\/]/, "");

/**
 * The file's name, then that with one folder, and so on up to the whole path.
 * @param {string} path
 */
export const endingsOf = (path) =>
  [0, ...Array.from(path.matchAll(/[\\/]/g), ({ index }) => index + 1)]
    .reverse()
    .map((start) => path.slice(start));

/**
 * The file of an inline script is its page, which may end in a slash, as in "/" and "editor/".
 * @param {Frame} frame
 */
export const printedPath = ({ file = "", [PRINTED]: longer }) =>
  longer ?? (baseName(file) || (endingsOf(file)[1] ?? ""));

/**
 * Lengthens the printed paths of the user's files that share a name.
 * @param {Frame[]} frames all of one profile's
 */
export function tellPathsApart(frames) {
  const own = frames.filter((frame) => frame.file && !isLibrary(frame));
  /** @type {Map<string, number>} */
  const counts = new Map();
  const files = [...new Set(own.map(({ file = "" }) => file))];
  for (const ending of files.flatMap(endingsOf)) counts.set(ending, (counts.get(ending) ?? 0) + 1);
  const longer = new Map(
    files
      .filter((file) => counts.get(baseName(file)) !== 1)
      .map((file) => [file, endingsOf(file).find((ending) => counts.get(ending) === 1) ?? file]),
  );
  for (const frame of own) {
    if (longer.has(frame.file ?? "")) frame[PRINTED] = longer.get(frame.file ?? "");
  }
}
