// Finds the symbol files of --symbols. The report's page cannot import this file.
import * as fs from "node:fs";
import { join } from "node:path";
import { EMHEAP_SYMBOLS_FIRST_RECORD } from "../../dist/definitions.js";
import { explainFileError, InputError } from "./errors.js";
import { isFolder, readInput } from "./open.js";
import { buildIdOf, SYMBOLS_EXTENSION } from "./symbols.js";

/**
 * The regular files beneath a folder, in the order of their names, without hidden ones.
 * @param {string} folder
 * @returns {string[]}
 */
export function filesBeneath(folder) {
  return explainFileError(`read the folder ${folder}`, () =>
    fs.readdirSync(folder, { withFileTypes: true }),
  )
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return filesBeneath(path);
      const target = entry.isSymbolicLink() && fs.existsSync(path) ? fs.statSync(path) : entry;
      return target.isFile() ? path : [];
    });
}

/** @param {string} path of a regular file */
function startOf(path) {
  return explainFileError(`read ${path}`, () => {
    const descriptor = fs.openSync(path, "r");
    try {
      const start = new Uint8Array(EMHEAP_SYMBOLS_FIRST_RECORD);
      return start.subarray(0, fs.readSync(descriptor, start));
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/**
 * A folder may have the files of many releases, so each is read only if it is needed.
 * @param {string[]} paths of files and folders
 */
export function findSymbols(paths) {
  /** @type {Map<string, import("./types.js").SymbolFile>} */
  const byId = new Map();
  for (const path of paths) {
    if (isFolder(path)) {
      for (const name of filesBeneath(path)) {
        const id = name.toLowerCase().endsWith(SYMBOLS_EXTENSION) && buildIdOf(startOf(name));
        if (id) byId.set(id, { name, read: () => readInput(name) });
      }
      continue;
    }
    const bytes = readInput(path);
    const id = buildIdOf(bytes);
    if (!id) {
      throw new InputError(
        `--symbols: ${path} is not a symbol file, or was copied as text. A link with symbols=external writes NAME${SYMBOLS_EXTENSION}.`,
      );
    }
    byId.set(id, { name: path, read: () => bytes });
  }
  return byId;
}
