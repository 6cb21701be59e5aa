// Reads and writes users' files under Node, with errors that say what is wrong. The report's page
// cannot import this file.
import * as fs from "node:fs";
import * as workers from "node:worker_threads";
import { gunzipSync } from "node:zlib";
import { descriptorOf, whenReady, writeWholeFile } from "../bridge/files.js";
import { Analyzer } from "./analyzer.js";
import { readBuilt } from "./dist.js";
import { asUtf8, isGzipped } from "./encoding.js";
import { explainFileError, InputError } from "./errors.js";
import { LARGEST_FILE } from "./profile-file.js";
import { isStale } from "./run-files.js";
import { openMapped } from "./source-maps.js";
import { parseSuppressions } from "./suppressions.js";

const LARGEST_SUPPRESSIONS = 2 ** 20;

const PIECE_BYTES = 2 ** 16;

/**
 * Reads to the end, or returns undefined as soon as there are over `largest` bytes.
 * @param {number} descriptor
 * @param {number} largest
 */
function readUpTo(descriptor, largest) {
  // A pipe does not know its size, and a file may be growing.
  const { size: knownSize } = fs.fstatSync(descriptor);
  if (knownSize > largest) return undefined;
  let bytes = Buffer.allocUnsafe(knownSize + PIECE_BYTES);
  for (let size = 0; size <= largest; ) {
    if (size === bytes.length) bytes = Buffer.concat([bytes], Math.min(2 * size, largest + 1));
    const count = whenReady(() => fs.readSync(descriptor, bytes, size, bytes.length - size, null));
    if (count === 0) return bytes.subarray(0, size);
    size += count;
  }
  return undefined;
}

/**
 * Like readUpTo, for what gzipped bytes hold.
 * @param {Buffer} bytes
 * @param {number} largest
 * @param {string} path for the error
 */
function unpackUpTo(bytes, largest, path) {
  try {
    return gunzipSync(bytes, { maxOutputLength: largest });
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw new InputError(`cannot read ${path}: it is a gzip file that is damaged or cut off.`);
  }
}

/**
 * Reads a file, a pipe or a device, and unpacks it if it is gzipped.
 * @param {string} path
 * @param {number} [largest] in bytes
 */
export function readInput(path, largest = LARGEST_FILE) {
  return explainFileError(`read ${path}`, () => {
    const borrowed = descriptorOf(path);
    const descriptor = borrowed ?? fs.openSync(path, "r");
    try {
      const read = readUpTo(descriptor, largest);
      const bytes = read && isGzipped(read) ? unpackUpTo(read, largest, path) : read;
      if (bytes) return bytes;
      throw new InputError(`cannot read ${path}: it is over the limit of ${largest / 2 ** 20} MB.`);
    } finally {
      if (borrowed === undefined) fs.closeSync(descriptor);
    }
  });
}

/** @param {string} path */
export const isFolder = (path) => fs.existsSync(path) && fs.statSync(path).isDirectory();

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
  /**
   * Not by its path, because on Windows and macOS one file has a path for each letter case.
   * @param {string | undefined} path
   */
  const identityOf = (path) => {
    if (!path || !fs.existsSync(path)) return undefined;
    const stats = fs.statSync(path, { bigint: true });
    if (!stats.isFile()) return undefined;
    // Some network drives give every file the number 0.
    return `${stats.dev}:${stats.ino || fs.realpathSync(path).toLowerCase()}`;
  };
  const identity = identityOf(output);
  if (identity && inputs.some((input) => identityOf(input) === identity)) {
    throw new InputError(`${output} is an input too, and would be lost. Name another file.`);
  }
}

/** @type {Analyzer["symbols"]} */
let symbols = new Map();

/**
 * Sets the files of --symbols, for every profile that this process opens afterwards.
 * @param {Analyzer["symbols"]} files
 */
export function useSymbols(files) {
  symbols = files;
}

export function newAnalyzer() {
  return new Analyzer(new WebAssembly.Module(readBuilt("analyzer.wasm")), symbols);
}

/**
 * @param {string} path
 * @param {Analyzer} [analyzer] that has the files to compare this one with
 */
export function openFile(path, analyzer) {
  if (isFolder(path)) {
    throw new InputError(
      `cannot read ${path}: it is a folder. Name one file, or add them up with \`emheap merge\`.`,
    );
  }
  const bytes = readInput(path);
  const { file } = openMapped(analyzer ?? newAnalyzer(), path, bytes);
  file.isStale = isStale(path, bytes);
  return file;
}

/**
 * Opens the files in one analyzer, so that they can be compared.
 * @param {string[]} paths
 */
export function openFiles(...paths) {
  const analyzer = newAnalyzer();
  return paths.map((path) => openFile(path, analyzer));
}

/**
 * Writes what `produce` passes to its sink. If that fails, an earlier file of the name stays as it was.
 * A pipe or a device is written through.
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
