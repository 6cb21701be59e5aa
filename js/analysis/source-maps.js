// Opens a profile with its JavaScript frames resolved by source maps. The report's page cannot import
// this file, so the page is given a recording that has been through it.
import { endingWithScripts, SCRIPTS_KEY } from "../bridge/scripts.js";
import { findInFolder } from "../symbolize/find-scripts.js";
import { isRecording } from "../symbolize/script-records.js";
import { symbolize } from "../symbolize/symbolize.js";
import { Analyzer } from "./analyzer.js";
import { asUtf8 } from "./encoding.js";
import { explainFileError } from "./errors.js";
import { ProfileFile } from "./profile-file.js";

/** @typedef {import("../symbolize/symbolize.js").Options} Options */

/** @type {import("../symbolize/types.js").FindScripts[]} */
let inFolders = [];

/**
 * Sets the folders of --source-maps, for every file that this process opens afterwards.
 * @param {string[]} folders
 */
export function useSourceMapsIn(folders) {
  inFolders = folders.map((folder) =>
    explainFileError(`read the folder ${folder}`, () => findInFolder(folder)),
  );
}

/**
 * @param {Buffer} recording
 * @param {Options} options
 */
export function applySourceMaps(recording, { find, keepsSources }) {
  return symbolize(recording, {
    find: (file) => [find, ...inFolders].flatMap((each) => each?.(file) ?? []),
    expectsMaps: inFolders.length > 0,
    keepsSources,
  });
}

/**
 * A hotkey file or a pprof file as a recording, with the scripts that it carries. Undefined if no map can apply.
 * @param {WebAssembly.Module} module the analyzer's
 * @param {string} name
 * @param {Buffer} bytes
 */
function convertHotkeyFile(module, name, bytes) {
  const { buffer, byteOffset, length } = asUtf8(bytes);
  const text = Buffer.from(buffer, byteOffset, length);
  if (inFolders.length === 0 && !text.includes(`"${SCRIPTS_KEY}"`)) return undefined;
  const file = new ProfileFile(new Analyzer(module), name, text);
  const recording = file.asRecording();
  if (file.settings.convertedFrom === "pprof") return Buffer.from(recording);
  const scripts = JSON.parse(text.toString())[SCRIPTS_KEY]?.scripts;
  return Buffer.concat([recording, endingWithScripts(scripts)]);
}

/**
 * The `recording` is the file as it came, if no map can apply.
 * @param {WebAssembly.Module} module the analyzer's
 * @param {string} name
 * @param {Buffer} bytes of a profile in any format
 * @param {Options} [options]
 */
export function withSourceMaps(module, name, bytes, options = {}) {
  const raw = isRecording(bytes) ? bytes : convertHotkeyFile(module, name, bytes);
  return raw ? applySourceMaps(raw, options) : { recording: bytes, sources: [], warnings: [] };
}

/**
 * Returns the file, and bytes that open as it does with no maps and no symbol files.
 * @param {Analyzer} analyzer
 * @param {string} name
 * @param {Buffer} bytes of a recording, or of a file from the hotkey
 * @param {Options} [options]
 */
export function openMapped(analyzer, name, bytes, options = {}) {
  const { recording, ...fromMaps } = withSourceMaps(analyzer.module, name, bytes, options);
  const file = Object.assign(new ProfileFile(analyzer, name, recording), { fromMaps });
  return { file, bytes: file.wasResolved ? Buffer.from(file.asRecording()) : recording };
}
