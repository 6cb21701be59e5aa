// Hands files and folders to the analyzer's merge, and words what it says of them. src/query/merge.h
// is the other side. The report's page cannot import this file.
import * as fs from "node:fs";
import { resolve } from "node:path";
import * as C from "../../dist/definitions.js";
import { asUtf8 } from "./encoding.js";
import { explainFileError, InputError } from "./errors.js";
import { filesBeneath } from "./find-symbols.js";
import { newAnalyzer, readInput } from "./open.js";
import { countOf } from "./sizes.js";
import { withSourceMaps } from "./source-maps.js";
import { SYMBOLS_EXTENSION } from "./symbols.js";

/** @param {string[]} paths of files and folders */
function listInputs(paths) {
  const stats = paths.map((path) => explainFileError(`read ${path}`, () => fs.statSync(path)));
  const named = paths.filter((_, i) => !stats[i].isDirectory());
  const found = paths
    .flatMap((path, i) => (stats[i].isDirectory() ? filesBeneath(path) : []))
    .filter((path) => !path.toLowerCase().endsWith(SYMBOLS_EXTENSION));
  /** @param {string[]} list */
  const distinct = (list) => [...new Map(list.map((path) => [resolve(path), path])).values()];
  // Each file is read twice, which a pipe does not allow.
  const pipes = paths.filter((_, i) => !stats[i].isDirectory() && !stats[i].isFile());
  return {
    files: distinct([...named, ...found]),
    named: distinct(named).length,
    kept: new Map(distinct(pipes).map((path) => [path, readInput(path)])),
  };
}

export class Merge {
  analyzer = newAnalyzer();
  /**
   * For each input that could not be read, the message.
   * @type {Map<number, string>}
   */
  damaged = new Map();
  /**
   * For each other emheap_input_remark, its inputs.
   * @type {Map<number, number[]>}
   */
  remarks = new Map();
  /** @type {Set<string>} */
  mapWarnings = new Set();

  /** @param {string[]} paths of files and folders */
  constructor(paths) {
    this.inputs = listInputs(paths);
    if (this.inputs.files.length === 0)
      throw new InputError(`there is no file to merge in ${paths.join(" or ")}.`);
  }

  /**
   * @param {number} input
   * @param {boolean} isAdding
   */
  read(input, isAdding) {
    const path = this.inputs.files[input];
    try {
      const bytes = this.inputs.kept.get(path) ?? readInput(path);
      if (!isAdding) return asUtf8(bytes);
      const { recording, warnings } = withSourceMaps(this.analyzer.module, path, bytes);
      for (const warning of warnings) this.mapWarnings.add(warning);
      return asUtf8(recording);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      this.damaged.set(input, error.message);
      return undefined;
    }
  }

  /**
   * @param {number} input
   * @param {number} remark an emheap_input_remark
   * @param {string} message
   */
  remark(input, remark, message) {
    if (remark !== C.EMHEAP_INPUT_DAMAGED) {
      if (!this.remarks.has(remark)) this.remarks.set(remark, []);
      this.remarks.get(remark)?.push(input);
    } else if (!this.damaged.has(input)) {
      this.damaged.set(input, `cannot read ${this.inputs.files[input]}: ${message}.`);
    }
  }

  /** @param {number} remark */
  filesWith(remark) {
    return (this.remarks.get(remark) ?? []).map((input) => this.inputs.files[input]);
  }

  /**
   * Returns the recording. The remarks are there even if this throws.
   * @param {{label?: string[], growth?: boolean}} options
   */
  run({ label = [], growth }) {
    const { files, named } = this.inputs;
    const labels = label.map((each) => `${each}\n`).join("");
    const request = JSON.stringify({ count: files.length, named, labels, growth });
    this.analyzer.mergeInputs = this;
    return this.analyzer.callForBytes("merge", new TextEncoder().encode(request), "merge");
  }

  warnings() {
    const sessionless = this.filesWith(C.EMHEAP_INPUT_NO_SESSION);
    return [
      ...Array.from(this.damaged.values(), (message) => `${message} It is left out.`),
      ...this.filesWith(C.EMHEAP_INPUT_CUT_OFF).map(
        (path) => `${path} was cut off. It counts up to its last whole snapshot.`,
      ),
      ...(sessionless.length > 1
        ? [
            `${countOf(sessionless.length, "file")}, such as ${sessionless[0]}, do not say which session they are of, so each counts as one. Upload "pprof" or "recording", which do.`,
          ]
        : []),
      ...this.mapWarnings,
    ];
  }
}
