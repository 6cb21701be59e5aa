import { EMHEAP_UNIT_NAMES } from "../../dist/definitions.js";
import { inOtherUnit, METRICS, sharedMetrics } from "../analysis/metrics.js";
import { openFiles } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { countOf, formatNumber } from "../analysis/sizes.js";
import {
  addExamples,
  addStackOptions,
  atOption,
  byOption,
  metricOption,
  stackLimit,
} from "./options.js";
import * as print from "./print.js";

/**
 * @param {string} path
 * @param {import("./types.js").StackOptions & {metric: import("../analysis/metrics.js").Metric, at?: string,
 *   by: import("./types.js").Unit}} options
 */
function top(path, options) {
  const [file] = openFiles(path);
  file.addLibraries(options.library);
  ProfileFile.checkFilter(options, [file]);
  options.metric ??= sharedMetrics([file])[0];
  const snapshot = file.find(options.at);
  const metric = file.metricNumber(options.metric);
  const view = file.view(snapshot.number, options);
  const by = EMHEAP_UNIT_NAMES.indexOf(options.by);
  const { gains } = file.rank({ ask: "diff", view, metric, by, limit: stackLimit(options) });
  const total = Math.round(gains.sum);
  const warnings = [...file.warnings(), ...file.warningsAbout(options.metric)];
  print.printWarnings(warnings);
  if (options.json) {
    const stacks = gains.stacks.map(({ metrics, ...row }) => ({
      value: Math.round(metrics[metric]),
      ...print.metricsAsJson(metrics, file.metrics),
      stackCount: row.stackCount,
      ...print.rowAsJson(row, options.by),
    }));
    print.printJson({
      snapshot: print.snapshotAsJson(snapshot),
      buildId: file.buildId || undefined,
      session: file.session || undefined,
      sessions: file.sessions || undefined,
      labels: file.labels,
      metric: options.metric,
      by: options.by,
      total,
      stackCount: gains.count,
      stacks,
      warnings,
    });
    return;
  }
  const others = file.metrics.filter((name) => name === inOtherUnit(options.metric));
  const sum =
    file.sessions > 1 && !file.isGrowth ? `, over ${countOf(file.sessions, "session")}` : "";
  console.log(
    `${formatNumber(total)} ${options.metric} in ${print.countOfRows(gains.count, options.by)}, at ${print.describeSnapshot(snapshot)}${sum}`,
  );
  const stacks = gains.stacks.map(({ metrics, ...row }) => ({
    cells: [
      ...[options.metric, ...others].map((name) =>
        formatNumber(Math.round(metrics[METRICS.indexOf(name)])),
      ),
      `${((100 * metrics[metric]) / gains.sum).toFixed(1)}%`,
    ],
    ...row,
  }));
  print.printStacks([options.metric, ...others, "share"], stacks, gains.count, options);
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .description("show the stacks that hold the most")
    .argument("<file>", "a recording, or a file from the hotkey")
    .addOption(metricOption())
    .addOption(atOption())
    .addOption(byOption())
    .action(top);
  addExamples(addStackOptions(command), [
    "top run.emheap",
    "top run.emheap --metric peak-bytes --focus Editor",
    "top run.emheap --by line --library third_party/",
    "top run.emheap --at cycle:3 --json",
  ]);
}
