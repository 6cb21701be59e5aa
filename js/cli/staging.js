// For output that grows in a temporary folder, and goes to the user's path only when it is whole.
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { explainFileError, InputError } from "../analysis/errors.js";
import { writeOutput } from "../analysis/open.js";
import { isStream } from "../bridge/files.js";

/**
 * Makes the folder. For a file it is on the same file system, so that a rename can move the output.
 * @param {string} path
 */
export function makeStagingFolder(path) {
  return explainFileError(`write ${path}`, () => {
    if (fs.statSync(path, { throwIfNoEntry: false })?.isDirectory())
      throw new InputError(`${path} is a folder. Name a file.`);
    return fs.mkdtempSync(
      isStream(fs, path) ? join(tmpdir(), "emheap-") : `${resolve(path)}.partial-`,
    );
  });
}

/**
 * Returns the path at which the output can now be read. A pipe, a device or a symbolic link is written
 * through, so there that is still `staged`.
 * @param {string} staged
 * @param {string} path
 */
export function moveIntoPlace(staged, path) {
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  // The files that go with a stream are staged in its folder, which may be on another file system.
  if (isLink || isStream(fs, path) || fs.statSync(staged).dev !== fs.statSync(dirname(path)).dev) {
    writeOutput(path, (sink) => sink(fs.readFileSync(staged)));
    return staged;
  }
  explainFileError(`write ${path}`, () => fs.renameSync(staged, path));
  return path;
}
