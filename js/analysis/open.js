// Reads and writes users' files under Node, with errors that say what is wrong. The report's page
// cannot import this file.
import * as fs from "node:fs";
import * as workers from "node:worker_threads";
import { writeWholeFile } from "../bridge/save.js";
import { Analyzer } from "./analyzer.js";
import { readBuilt } from "./dist.js";
import { asUtf8 } from "./encoding.js";
import { explainFileError, InputError } from "./errors.js";
import { LARGEST_FILE, ProfileFile } from "./profile-file.js";
import { parseSuppressions } from "./suppressions.js";

const LARGEST_SUPPRESSIONS = 2 ** 20;

/**
 * @param {string} path
 * @param {number} [largest] in bytes
 */
export function readInput(path, largest = LARGEST_FILE) {
  return explainFileError(`read ${path}`, () => {
    const stats = fs.statSync(path);
    if (stats.size > largest || stats.isCharacterDevice()) {
      throw new InputError(`cannot read ${path}: it is over the limit of ${largest / 2 ** 20} MB.`);
    }
    return fs.readFileSync(path);
  });
}

/** @param {string} path */
export function readSuppressions(path) {
  return parseSuppressions(
    new TextDecoder().decode(asUtf8(readInput(path, LARGEST_SUPPRESSIONS))),
    path,
  );
}

/**
 * Throws if writing `output` would overwrite one of the inputs.
 * @param {string} output
 * @param {(string | undefined)[]} inputs
 */
export function refuseToReplace(output, inputs) {
  /** @param {string | undefined} path */
  const real = (path) => path && fs.existsSync(path) && fs.realpathSync(path);
  if (real(output) && inputs.some((input) => real(input) === real(output))) {
    throw new InputError(`${output} is an input too, and would be lost. Name another file.`);
  }
}

export function newAnalyzer() {
  return new Analyzer(new WebAssembly.Module(readBuilt("analyzer.wasm")));
}

/**
 * Opens the files in one analyzer, so that they can be compared.
 * @param {string[]} paths
 */
export function openFiles(...paths) {
  const contents = paths.map((path) => readInput(path));
  const analyzer = newAnalyzer();
  return paths.map((path, i) => new ProfileFile(analyzer, path, contents[i]));
}

/**
 * Writes what `produce` passes to its sink. If that fails, an earlier file of the name stays as it was.
 * @param {string} path
 * @param {(sink: (bytes: Uint8Array) => void) => void} produce
 */
export function writeOutput(path, produce) {
  try {
    writeWholeFile({ fs, workers: () => workers }, path, produce);
  } catch (error) {
    throw error instanceof InputError
      ? error
      : new InputError(/** @type {Error} */ (error).message);
  }
}
