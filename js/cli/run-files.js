// Where `emheap run` writes while the app runs, and how that replaces the user's files at the end.
import * as fs from "node:fs";
import { join, resolve } from "node:path";
import { explainFileError, InputError } from "../analysis/errors.js";
import { openFiles } from "../analysis/open.js";
import { countOf } from "../analysis/sizes.js";
import { printWarnings } from "./print.js";

export const EXTENSION = ".emheap";

/**
 * A folder beside `path`, for what will replace it once the run is over.
 * @param {string} path
 */
export function folderBeside(path) {
  return explainFileError(`write ${path}`, () => {
    if (fs.statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new InputError(`${path} is a folder. Name a file.`);
    return fs.mkdtempSync(`${resolve(path)}.partial-`);
  });
}

/**
 * The shortest name is the first instance's, even if that was in a worker.
 * @param {string} folder
 */
export function recordingsIn(folder) {
  const names = fs.readdirSync(folder).filter((name) => name.endsWith(EXTENSION));
  return names.sort((a, b) => a.length - b.length || a.localeCompare(b));
}

/**
 * Moves the recordings into place, and returns how many there are.
 * @param {string} folder
 * @param {string} out
 */
export function keepRecordings(folder, out) {
  const names = recordingsIn(folder);
  const paths = names.map((name, i) => {
    const path = i === 0 ? out : out.slice(0, -EXTENSION.length) + name.slice("run".length);
    fs.renameSync(join(folder, name), path);
    return path;
  });
  for (const path of paths) {
    const [file] = openFiles(path);
    printWarnings(file.warnings());
    const { liveBytes, peakBytes } = file.last.counters;
    console.error(
      `emheap: saved ${path}: ${countOf(file.last.number, "snapshot")}, ${countOf(liveBytes, "byte")} live at the end, ${countOf(peakBytes, "byte")} at the peak`,
    );
  }
  return paths.length;
}
