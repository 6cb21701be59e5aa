import { FORMATS } from "../../dist/formats.js";
import { DEFAULT_METRIC } from "../analysis/metrics.js";
import { openFiles, refuseToReplace, writeOutput } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { addExamples, addFilterOptions, atOption, metricOption } from "./options.js";
import { printWarnings } from "./print.js";

const EXTENSIONS = FORMATS.map(({ extensions }) => extensions[0]);

/** @param {string} path */
const needsGraph = (path) =>
  FORMATS.filter(({ needs }) => needs === "GRAPH")
    .flatMap(({ extensions }) => extensions)
    .some((extension) => path.toLowerCase().endsWith(extension.toLowerCase()));

/**
 * @param {ProfileFile} file
 * @param {import("../analysis/types.js").Filter & {out: string, metric?: import("../analysis/metrics.js").Metric, at?: string}} options
 */
function exportFile(file, { out, metric = DEFAULT_METRIC, at, ...filter }) {
  const { focus, ignore, heap, thread } = filter;
  /** @type {import("../analysis/types.js").Request} */
  const request = {
    ask: "export",
    path: out,
    view: file.view((needsGraph(out) ? file.findGraph(at) : file.find(at)).number, {
      ...filter,
      allHeaps: true,
    }),
    metric: file.metricNumber(metric),
    narrowed:
      metric !== DEFAULT_METRIC ||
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
    .addOption(metricOption())
    .addOption(atOption())
    .action((path, options) => {
      refuseToReplace(options.out, [path]);
      const [file] = openFiles(path);
      ProfileFile.checkFilter(options, [file]);
      exportFile(file, options);
      printWarnings(file.warnings());
    });
  addExamples(addFilterOptions(command), [
    "export run.emheap --out end.speedscope.json",
    "export run.emheap --out peak.folded --metric peak-bytes --at cycle:3",
    "export run.emheap --out run.pftrace",
  ]);
}
