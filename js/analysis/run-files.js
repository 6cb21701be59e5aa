// Finds the files of one run: each further instance, worker and child process has one beside the
// first, such as a-2.emheap beside a.emheap. Their notes (src/analyze/notes.h) tie them together.
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { basename, dirname } from "node:path";
import { SIBLING_SUFFIX } from "../bridge/exit-path.js";
import { InputError } from "./errors.js";

export const EXTENSION = ".emheap";

/** @typedef {import("./profile-file.js").ProfileFile} ProfileFile */

/** @param {string} path */
const markerOf = (path) => `${path}.stale`;

/** @param {Uint8Array} bytes */
const markerText = (bytes) =>
  `The last run did not replace this recording:\n${createHash("sha256").update(bytes).digest("hex")}\n`;

/**
 * Until `unmarkStale`, the recording now at `path` does not pass. The file itself is not changed.
 * @param {string} path
 */
export function markStale(path) {
  if (!path.toLowerCase().endsWith(EXTENSION) || !fs.existsSync(path)) return;
  const bytes = fs.statSync(path).isFile() && fs.readFileSync(path);
  if (bytes && bytes.length > 0) fs.writeFileSync(markerOf(path), markerText(bytes));
}

/** @param {string} path */
export const unmarkStale = (path) => fs.rmSync(markerOf(path), { force: true });

/**
 * A marker names the content, so it says nothing of a file that was put there by other means since.
 * @param {string} path
 * @param {Uint8Array} bytes of that file
 */
export const isStale = (path, bytes) =>
  fs.existsSync(markerOf(path)) && fs.readFileSync(markerOf(path), "utf8") === markerText(bytes);

/**
 * Opens the further files of the run that `first` begins, one at a time. Afterwards
 * `first.missingFiles` has those that it names, but that are gone, unreadable or from an earlier run.
 * @param {ProfileFile} first
 * @param {(path: string) => ProfileFile} open
 * @returns {Generator<{file: ProfileFile, suffix: string}>}
 */
export function* siblingsOf(first, open) {
  const [began] = first.notes("run").map(Number);
  if (began === undefined) return;
  const stem = first.name.replace(/\.emheap$/i, "");
  const extension = first.name.slice(stem.length);
  const missing = new Set(first.notes("sibling"));
  // A child process may have started after the first file had ended, and so is not named there.
  const suffixes = (extension ? fs.readdirSync(dirname(first.name)) : [])
    .filter((name) => name.startsWith(basename(`${stem}-`)) && name.endsWith(extension))
    .map((name) => name.slice(basename(`${stem}-`).length - 1, -extension.length))
    .filter((suffix) => SIBLING_SUFFIX.test(suffix))
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
  for (const suffix of suffixes) {
    let file;
    try {
      file = open(stem + suffix + extension);
    } catch (error) {
      if (error instanceof InputError) continue;
      throw error;
    }
    if (!file.notes("part").some((time) => Number(time) >= began)) continue;
    missing.delete(suffix);
    yield { file, suffix };
  }
  first.missingFiles = [...missing].map((suffix) => stem + suffix + (extension || EXTENSION));
}
