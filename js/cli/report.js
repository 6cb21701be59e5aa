// `emheap report`: writes a recording and the viewer for it as one HTML file.
import * as fs from "node:fs";
import { basename, resolve } from "node:path";
import { InputError } from "../analysis/errors.js";
import { newAnalyzer, readInput, refuseToReplace, writeOutput } from "../analysis/open.js";
import { isStale } from "../analysis/run-files.js";
import { formatSize } from "../analysis/sizes.js";
import { openMapped } from "../analysis/source-maps.js";
import { isStream } from "../bridge/files.js";
import { withNotes } from "../session/run-notes.js";
import { addExamples, addSourceOptions, libraryOption } from "./options.js";
import { printNote, printWarnings } from "./print.js";
import { reportPage } from "./report-page.js";
import { collectSources } from "./report-sources.js";

/**
 * @param {string} path
 * @param {{out: string, sourceRoot?: string[], sources: boolean, library?: import("../analysis/types.js").Suppression[]}} options
 */
async function report(path, { out, sourceRoot = ["."], sources: withSources, library }) {
  if (!/\.html?$/i.test(out) && !isStream(fs, out))
    throw new InputError("--out must end in .html.");
  refuseToReplace(out, [path]);
  const read = readInput(path);
  // The page cannot look for the marker, so its copy of the recording has to say so.
  const bytes = isStale(path, read)
    ? withNotes(read, [["failure", "it did not replace this recording, which is an old one"]])
    : read;
  const { file, bytes: mapped } = openMapped(newAnalyzer(), path, bytes, { keepsSources: false });
  const sources = withSources
    ? collectSources(file.frames, sourceRoot, file.fromMaps.sources)
    : null;
  const libraries = library?.map(({ pattern }) => pattern);
  const page = Buffer.from(reportPage({ name: basename(path), sources, libraries }, mapped));
  writeOutput(out, (sink) => sink(page));
  printWarnings(file.warnings());
  const foundNoSources = sources?.length === 0 && file.frames.some(({ line }) => line);
  if (foundNoSources)
    printWarnings([
      `none of the sources is beneath ${sourceRoot.map((root) => resolve(root)).join(" or ")}. Name their folder with --source-root.`,
    ]);
  printNote(`wrote ${out}, ${formatSize(page.length)}`);
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .description("write a report: one page that opens offline")
    .argument("<file>", "a recording, or a file from the hotkey")
    .requiredOption("--out <file>", "ends in .html, or is a pipe or /dev/stdout")
    .addOption(libraryOption())
    .action(report);
  addExamples(addSourceOptions(command), [
    "report run.emheap --out report.html",
    "report run.emheap --out report.html --source-root src --source-root web",
  ]);
}
