import {
  EMHEAP_LIVE_BLOCKS,
  EMHEAP_LIVE_BYTES,
  EMHEAP_UNIT_NAMES,
} from "../../dist/definitions.js";
import { InputError } from "../analysis/errors.js";
import { readFindings, STACKS_IN_FINDING } from "../analysis/findings.js";
import { METRICS, partsOf, sharedMetrics } from "../analysis/metrics.js";
import { openFiles } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { countOf, formatNumber } from "../analysis/sizes.js";
import { printable } from "../bridge/printable.js";
import {
  addExamples,
  addStackOptions,
  byOption,
  metricOption,
  stackLimit,
  stacksEach,
} from "./options.js";
import * as print from "./print.js";

/**
 * @typedef {import("./types.js").StackOptions & {metric: Metric, from?: string, to?: string, aliveAt?: string,
 *   by: import("./types.js").Unit}} Options
 * @typedef {import("../analysis/metrics.js").Metric} Metric
 * @typedef {import("../analysis/types.js").Snapshot} Snapshot
 */

/** @param {number} number */
const signed = (number) => (number > 0 ? "+" : "") + formatNumber(number);

/**
 * What both questions take. Only what is live can have leaked, so other metrics have no findings.
 * @param {Options} options
 */
const rankingRequest = (options) => ({
  by: EMHEAP_UNIT_NAMES.indexOf(options.by),
  limit: stackLimit(options),
  withFindings: options.metric.startsWith("live-"),
  stacksEach: stacksEach(options) ?? STACKS_IN_FINDING,
});

/**
 * @param {ProfileFile} file
 * @param {import("../analysis/types.js").Ranking} ranking
 */
const findingsOf = (file, { findings = { count: 0, list: [] } }) => ({
  findingCount: findings.count,
  findings: readFindings(file, findings, false),
});

/**
 * @param {ProfileFile} file
 * @param {Snapshot} from
 * @param {Snapshot} to
 * @param {Options} options
 */
function showSurvivors(file, from, to, options) {
  const aliveAt = file.find(options.aliveAt);
  const automatic = [from, to, aliveAt].find(({ label }) => label === undefined);
  if (automatic)
    throw new InputError(
      `snapshot ${automatic.number} is an automatic one, and --alive-at works between marks only.`,
    );
  if (aliveAt.number < to.number) throw new InputError("--alive-at must not come before --to.");
  /** @type {Metric[]} */
  const known = ["live-bytes", "live-blocks"];
  if (!known.includes(options.metric))
    throw new InputError(`--alive-at measures ${known.join(" or ")}.`);
  const metric = file.metricNumber(options.metric);
  const [base, view] = [from, to].map(({ number }) => file.view(number, options));
  const ranking = file.rank({
    ask: "survivors",
    base,
    view,
    aliveAt: aliveAt.number,
    metric,
    ...rankingRequest(options),
  });
  const { gains, totals } = ranking;
  const found = findingsOf(file, ranking);
  if (options.json) {
    const stacks = gains.stacks.map(({ metrics, ...row }) => ({
      ...print.metricsAsJson(metrics, known),
      ...print.rowAsJson(row, options.by),
    }));
    const [first, second, third] = [from, to, aliveAt].map(print.snapshotAsJson);
    print.printJson({
      from: first,
      to: second,
      aliveAt: third,
      ...print.metricsAsJson(totals, known),
      by: options.by,
      ...found,
      stackCount: gains.count,
      stacks,
      warnings: file.warnings(),
    });
    return;
  }
  const [first, second, third] = [from, to, aliveAt].map(print.describeSnapshot);
  console.log(`Born between ${first} and ${second}, and alive at ${third}:`);
  console.log(
    `${countOf(Math.round(totals[EMHEAP_LIVE_BYTES]), "byte")} in ${countOf(Math.round(totals[EMHEAP_LIVE_BLOCKS]), "block")}, from ${print.countOfRows(gains.count, options.by)}`,
  );
  print.printFindings(found.findings, found.findingCount);
  const stacks = gains.stacks.map(({ metrics, ...row }) => ({
    cells: known.map((name) => formatNumber(Math.round(metrics[METRICS.indexOf(name)]))),
    ...row,
  }));
  print.printStacks(known, stacks, gains.count, options);
}

/**
 * @param {ProfileFile[]} files
 * @param {Snapshot[]} snapshots
 * @param {Options} options
 */
function showChange([before, after], [from, to], options) {
  const [metric] = [before, after].map((file) => file.metricNumber(options.metric));
  const { unit } = partsOf(options.metric);
  const [live, total] = [METRICS.indexOf(`live-${unit}`), METRICS.indexOf(`total-${unit}`)];
  const hasTotals = [before, after].every(
    (file) => !file.isChange && [live, total].every((each) => file.metrics.includes(METRICS[each])),
  );
  /** @param {number[]} metrics */
  const figuresOf = (metrics) => ({
    net: Math.round(metrics[metric]),
    ...(hasTotals && {
      allocated: Math.round(metrics[total]),
      freed: Math.round(metrics[total] - metrics[live]),
    }),
  });
  /** @type {import("../analysis/types.js").Request} */
  const request = {
    ask: "diff",
    base: before.view(from.number, options),
    view: after.view(to.number, options),
    metric,
    ...rankingRequest(options),
  };
  const ranking = after.rank(request, before);
  const { gains, losses, totals } = ranking;
  const found = findingsOf(after, ranking);
  const sums = {
    ...figuresOf(totals),
    grew: Math.round(gains.sum),
    shrank: Math.round(-losses.sum) || 0,
  };
  if (options.json) {
    const stacks = [...gains.stacks, ...losses.stacks].map(({ metrics, ...row }) => ({
      ...figuresOf(metrics),
      ...print.rowAsJson(row, options.by),
    }));
    const warnings = ProfileFile.warningsOf([...new Set([before, after])]);
    print.printJson({
      from: print.snapshotAsJson(from),
      to: print.snapshotAsJson(to),
      metric: options.metric,
      ...sums,
      by: options.by,
      ...found,
      stackCount: gains.count + losses.count,
      stacks,
      warnings,
    });
    return;
  }
  const ends =
    before === after
      ? [from, to].map(print.describeSnapshot)
      : [before.name, after.name].map(printable);
  console.log(`${signed(sums.net)} ${options.metric} from ${ends[0]} to ${ends[1]}`);
  console.log(
    hasTotals
      ? `The ${unit} allocated changed by ${signed(sums.allocated ?? 0)}, and those freed by ${signed(sums.freed ?? 0)}.`
      : `These files hold ${options.metric.replace("-", " ")} alone, so they do not say what was allocated and freed.`,
  );
  print.printFindings(found.findings, found.findingCount);
  for (const [verb, side] of /** @type {const} */ ([
    ["grew", gains],
    ["shrank", losses],
  ])) {
    if (side.count > 0)
      console.log(
        `\n${print.countOfRows(side.count, options.by)} ${verb}, by ${formatNumber(sums[verb])}:`,
      );
    const stacks = side.stacks.map(({ metrics, ...row }) => ({
      cells: Object.values(figuresOf(metrics)).map(signed),
      ...row,
    }));
    print.printStacks(Object.keys(figuresOf(totals)), stacks, side.count, options);
  }
}

/**
 * @param {string} first
 * @param {string | undefined} second
 * @param {Options} options
 */
function diff(first, second, options) {
  if (!second && options.from === undefined)
    throw new InputError("diff takes two files, or one file and --from MARK.");
  if (second && options.aliveAt !== undefined)
    throw new InputError("--alive-at works within one recording.");
  const files = openFiles(first, ...(second ? [second] : []));
  const [before, after = before] = files;
  for (const file of files) file.addLibraries(options.library);
  ProfileFile.checkFilter(options, files);
  options.metric ??= sharedMetrics(files)[0];
  const [from, to] = [before.find(options.from), after.find(options.to)];
  if (!second && from.number > to.number) {
    throw new InputError(
      `--from is snapshot ${from.number}, which comes after --to, snapshot ${to.number}. A label alone is its last use; label:1 is its first.`,
    );
  }
  print.printWarnings([
    ...ProfileFile.warningsOf(files),
    ...files.flatMap((file) => file.warningsAbout(options.metric)),
  ]);
  if (options.aliveAt === undefined) showChange([before, after], [from, to], options);
  else showSurvivors(after, from, to, options);
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .description("show what changed between two files, or between two marks of one")
    .argument("<before>", "a recording, or a file from the hotkey")
    .argument("[after]", "another, perhaps from another build")
    .option("--from <mark>", "the earlier snapshot: a label, label:N or a number")
    .option("--to <mark>", "the later snapshot (default: the last)")
    .option("--alive-at <mark>", "show what was born between the two and is still alive here")
    .addOption(metricOption())
    .addOption(byOption())
    .action(diff);
  addExamples(addStackOptions(command), [
    "diff before.speedscope.json after.speedscope.json",
    "diff run.emheap --from cycle:1 --to cycle:10",
    "diff run.emheap --from cycle:1 --by class",
    "diff run.emheap --from opened --to edited --alive-at closed",
  ]);
}
