// Symbol files, which have the names that symbols=external leaves out of an app. The analyzer
// reads them; this file tells which build each is of, and words what is missing.
import { EMHEAP_SYMBOLS_FIRST_RECORD, EMHEAP_SYMBOLS_ID_OFFSET } from "../../dist/definitions.js";

export const SYMBOLS_EXTENSION = ".emheap-symbols";

const IDS_NAMED = 5;

/**
 * Undefined if the bytes are not those of a symbol file.
 * @param {Uint8Array} bytes the file, or its start
 */
export function buildIdOf(bytes) {
  const start = String.fromCharCode(...bytes.subarray(0, EMHEAP_SYMBOLS_FIRST_RECORD));
  const id = start.slice(EMHEAP_SYMBOLS_ID_OFFSET);
  return start.startsWith("\x89EMSYMS\n") && /^[0-9a-f]{16}$/.test(id) ? id : undefined;
}

/** @param {string[]} ids */
function listBuilds(ids) {
  const more = ids.length > IDS_NAMED ? ` and ${ids.length - IDS_NAMED} more` : "";
  return `${ids.length > 1 ? "builds" : "build"} ${ids.slice(0, IDS_NAMED).join(", ")}${more}`;
}

/**
 * @param {string} name of the profile
 * @param {string[]} missing the ids of the builds whose frames are raw
 * @param {Map<string, import("./types.js").SymbolFile>} given by build id
 */
export function symbolWarnings(name, missing, given) {
  const absent = missing.filter((id) => !given.has(id));
  const others =
    given.size > 0 ? ` The symbols that were given are of ${listBuilds([...given.keys()])}.` : "";
  const damaged = missing
    .filter((id) => given.has(id))
    .map(
      (id) =>
        `${name} has raw frames, because ${given.get(id)?.name}, the symbol file of build ${id}, is damaged or cut off. Copy it again.`,
    );
  if (absent.length === 0) return damaged;
  return [
    `${name} has raw frames, because it needs the symbols of ${listBuilds(absent)}. Give that link's ${SYMBOLS_EXTENSION} file, or a folder with it, with --symbols.${others}`,
    ...damaged,
  ];
}
