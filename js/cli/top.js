import { inOtherUnit, METRICS } from "../analysis/metrics.js";
import { openFiles } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { countOf, formatNumber } from "../analysis/sizes.js";
import { addExamples, addStackOptions, atOption, metricOption, stackLimit } from "./options.js";
import * as print from "./print.js";

/**
 * @param {string} path
 * @param {import("./types.js").StackOptions & {metric: import("../analysis/metrics.js").Metric, at?: string}} options
 */
function top(path, options) {
  const [file] = openFiles(path);
  ProfileFile.checkFilter(options, [file]);
  const snapshot = file.find(options.at);
  const metric = file.metricNumber(options.metric);
  const view = file.view(snapshot.number, options);
  const { gains } = file.rank({ ask: "diff", view, metric, limit: stackLimit(options) });
  const total = Math.round(gains.sum);
  const warnings = file.warnings();
  print.printWarnings(warnings);
  if (options.json) {
    const stacks = gains.stacks.map(({ metrics, frames }) => ({
      value: Math.round(metrics[metric]),
      ...print.metricsAsJson(metrics, file.metrics),
      frames,
    }));
    print.printJson({
      snapshot: print.snapshotAsJson(snapshot),
      metric: options.metric,
      total,
      stackCount: gains.count,
      stacks,
      warnings,
    });
    return;
  }
  const others = file.metrics.filter((name) => name === inOtherUnit(options.metric));
  console.log(
    `${formatNumber(total)} ${options.metric} in ${countOf(gains.count, "stack")}, at ${print.describeSnapshot(snapshot)}`,
  );
  const stacks = gains.stacks.map(({ metrics, frames }) => ({
    cells: [
      ...[options.metric, ...others].map((name) =>
        formatNumber(Math.round(metrics[METRICS.indexOf(name)])),
      ),
      `${((100 * metrics[metric]) / gains.sum).toFixed(1)}%`,
    ],
    frames,
  }));
  print.printStacks([options.metric, ...others, "share"], stacks, gains.count, options.depth);
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .description("show the stacks that hold the most")
    .argument("<file>", "a recording, or a file from the hotkey")
    .addOption(metricOption())
    .addOption(atOption())
    .action(top);
  addExamples(addStackOptions(command), [
    "top run.emheap",
    "top run.emheap --metric peak-bytes --focus Editor",
    "top run.emheap --at cycle:3 --json",
  ]);
}
