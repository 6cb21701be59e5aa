// `emheap merge`: adds up the profiles of many sessions.
import * as fs from "node:fs";
import { EMHEAP_INPUT_MERGED, EMHEAP_INPUT_OTHER_LABELS } from "../../dist/definitions.js";
import { InputError } from "../analysis/errors.js";
import { Merge } from "../analysis/merge.js";
import { refuseToReplace } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { countOf, formatNumber } from "../analysis/sizes.js";
import { symbolWarnings } from "../analysis/symbols.js";
import { isStream } from "../bridge/files.js";
import { chooseFormat, exportFile } from "./export.js";
import { addExamples } from "./options.js";
import { printJson, printNote, printWarnings } from "./print.js";

/** @typedef {{out: string, label?: string[], growth?: boolean, json?: boolean}} Options */

/**
 * @param {string} text
 * @param {string[]} others
 */
function addLabel(text, others = []) {
  if (!/^[^=\n]+=[^\n]+$/.test(text))
    throw new InputError(`--label cannot be "${text}". Use NAME=VALUE, as in release=1.4.0.`);
  return [...others, text];
}

/**
 * The recording. What was wrong with the inputs is printed even if there is none.
 * @param {Merge} merge
 * @param {Options} options
 */
function runMerge(merge, options) {
  try {
    return merge.run(options);
  } catch (error) {
    const [other] = merge.filesWith(EMHEAP_INPUT_OTHER_LABELS);
    const earlier = merge.filesWith(EMHEAP_INPUT_MERGED);
    if (!(error instanceof InputError)) throw error;
    throw new InputError(
      error.message +
        (other ? ` --label left out ${other}, whose labels \`emheap top --json\` shows.` : "") +
        (earlier.length > 0 ? ` To add an earlier merge, such as ${earlier[0]}, name it.` : ""),
    );
  } finally {
    printWarnings(merge.warnings());
  }
}

/**
 * @param {string[]} paths
 * @param {Options} options
 */
function mergeFiles(paths, options) {
  const { out } = options;
  const format = isStream(fs, out) ? "recording" : chooseFormat(out, undefined)?.name;
  if (!format) throw new InputError("--out must end in .emheap, or as for `emheap export`.");
  refuseToReplace(out, paths);
  const merge = new Merge(paths);
  const file = new ProfileFile(merge.analyzer, out, runMerge(merge, options));
  const { files } = merge.inputs;
  const earlier = new Set(merge.filesWith(EMHEAP_INPUT_MERGED));
  refuseToReplace(
    out,
    files.filter((path) => !earlier.has(path)),
  );
  exportFile(file, { out, format });

  const unnamed = symbolWarnings(out, file.missingSymbols, merge.analyzer.symbols);
  printWarnings(unnamed);
  const otherLabels = merge.filesWith(EMHEAP_INPUT_OTHER_LABELS).length;
  const merged = files.length - merge.damaged.size - otherLabels - earlier.size;
  if (options.json) {
    printJson({
      files: merged,
      sessions: file.sessions,
      damaged: Array.from(merge.damaged, ([input, message]) => ({ file: files[input], message })),
      otherLabels,
      earlierMerges: [...earlier],
      warnings: [...merge.warnings(), ...unnamed],
    });
    return;
  }
  const leftOut = [
    merge.damaged.size > 0 && `${formatNumber(merge.damaged.size)} damaged`,
    otherLabels > 0 && `${formatNumber(otherLabels)} with other labels`,
    earlier.size > 0 && countOf(earlier.size, "earlier merge"),
  ].filter(Boolean);
  printNote(
    `merged ${countOf(merged, "file")} of ${countOf(file.sessions, "session")} into ${out}${leftOut.length > 0 ? `; left out ${leftOut.join(", ")}` : ""}`,
  );
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .summary("add up the profiles of many sessions")
    .description(
      'Adds up the profiles of many sessions and builds. A session counts once, however often it has uploaded. The result has two marks: "halfway" through each session, and "last".',
    )
    .argument("<file...>", "recordings and pprof files, or folders of them")
    .requiredOption("--out <file>", "ends in .emheap, or as for `emheap export`")
    .option("--label <name=value>", "only the files with this label; may be repeated", addLabel)
    .option("--growth", "write what each stack gains an hour, in place of what it holds")
    .option("--json", "print what was merged and what was left out, as JSON")
    .action(mergeFiles);
  addExamples(command, [
    "merge uploads --symbols symbols --out all.emheap",
    "merge uploads --symbols symbols --label release=1.5 --growth --out new.emheap",
    "merge monday.emheap tuesday.emheap --out both.pb",
  ]);
}
