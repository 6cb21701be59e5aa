import * as fs from "node:fs";
import { Option } from "commander";
import { FORMATS } from "../../dist/formats.js";
import { openFiles, refuseToReplace, writeOutput } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { isStream } from "../bridge/files.js";
import { addExamples, addFilterOptions, atOption, metricOption } from "./options.js";
import { printWarnings } from "./print.js";

const EXTENSIONS = FORMATS.map(({ extensions }) => extensions[0]);

/**
 * The format that --format names, or else the one whose extension `out` has. A stream such as
 * /dev/stdout needs neither, and then gets the first format.
 * @param {string} out
 * @param {string | undefined} name
 */
export function chooseFormat(out, name) {
  const byExtension = FORMATS.find(({ extensions }) =>
    extensions.some((extension) => out.toLowerCase().endsWith(extension.toLowerCase())),
  );
  const named = FORMATS.find((format) => format.name === name);
  return named ?? byExtension ?? (isStream(fs, out) ? FORMATS[0] : undefined);
}

/**
 * @param {ProfileFile} file
 * @param {import("../analysis/types.js").Filter & {out: string, format?: string, metric?: import("../analysis/metrics.js").Metric, at?: string}} options
 */
export function exportFile(file, { out, format: name, metric = file.metrics[0], at, ...filter }) {
  const { focus, ignore, heap, thread } = filter;
  const format = chooseFormat(out, name);
  /** @type {import("../analysis/types.js").Request} */
  const request = {
    ask: "export",
    // For a path of no known format, the analyzer's error lists the formats.
    path: format?.extensions[0] ?? out,
    view: file.view((format?.needs === "GRAPH" ? file.findGraph(at) : file.find(at)).number, {
      ...filter,
      allHeaps: true,
    }),
    metric: file.metricNumber(metric),
    narrowed:
      metric !== file.metrics[0] ||
      [at, focus, ignore, heap, thread].some((value) => value !== undefined),
  };
  writeOutput(out, (sink) =>
    file.analyzer.call("ask", Buffer.from(JSON.stringify(request)), `write ${out}`, sink),
  );
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .description("write a snapshot, or all of them, for another viewer")
    .argument("<file>", "a recording, or a file from the hotkey")
    .requiredOption(
      "--out <file>",
      `ends in ${EXTENSIONS.slice(0, -1).join(", ")} or ${EXTENSIONS.at(-1)}`,
    )
    .addOption(
      new Option("--format <name>", "for a pipe or /dev/stdout, which has no extension").choices(
        FORMATS.map(({ name }) => name),
      ),
    )
    .addOption(metricOption())
    .addOption(atOption())
    .action((path, options) => {
      refuseToReplace(options.out, [path]);
      const [file] = openFiles(path);
      file.addLibraries(options.library);
      ProfileFile.checkFilter(options, [file]);
      exportFile(file, options);
      printWarnings(file.warnings());
    });
  addExamples(addFilterOptions(command), [
    "export run.emheap --out end.speedscope.json",
    "export run.emheap --out peak.folded --metric peak-bytes --at cycle:3",
    "export run.emheap --out run.pftrace",
    "export run.emheap --out /dev/stdout --format collapsed",
  ]);
}
