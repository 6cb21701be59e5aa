// The checks of `emheap check` and of the Playwright helper. Each holds a figure from the analyzer
// against a limit, and words the result.
import {
  EMHEAP_LIVE_BLOCKS,
  EMHEAP_LIVE_BYTES,
  EMHEAP_PEAK_BYTES,
} from "../../dist/definitions.js";
import { CYCLE, CYCLES_START, OUT_OF_MEMORY } from "../bridge/mark-labels.js";
import { InputError } from "./errors.js";
import { GAUGE_KINDS, isSelected, readGauges } from "./gauges.js";
import { METRICS } from "./metrics.js";
import { ProfileFile } from "./profile-file.js";
import { countOf, formatNumber } from "./sizes.js";

/**
 * @typedef {import("./types.js").Check} Check
 * @typedef {import("./types.js").Filter} Filter
 * @typedef {import("./types.js").Ranking} Ranking
 */

/**
 * The sizes are in bytes.
 * @typedef {object} Limits
 * @property {number} [maxLive]
 * @property {number} [maxPeak]
 * @property {number} [maxGrowth] a cycle
 * @property {number} warmup how many first cycles to leave out
 * @property {ProfileFile} [baseline]
 * @property {number} [tolerance] how much more than the baseline is allowed
 * @property {number} [limit] how many stacks a failed check lists
 */

/** Judging growth takes this many cycles after the warm-up. */
export const FEWEST_CYCLES = 2;

export const DEFAULT_WARMUP = 1;

/**
 * Drops the rounding error of a sum of fractions, which could take the sum over a limit that it meets.
 * @param {number} sum
 */
const rounded = (sum) => Number(sum.toPrecision(12));

/**
 * Holds a value against a limit.
 * @param {string} subject
 * @param {number} value
 * @param {string} unit
 * @param {number} limit
 * @returns {Omit<Check, "name">}
 */
function outcomeOf(subject, value, unit, limit, suppressed = 0) {
  const passed = value <= limit;
  const verdict = `${passed ? "within" : "over"} the limit of ${formatNumber(limit)}`;
  const message = `${subject}: ${formatNumber(value)} ${unit}, ${verdict}${suppressed > 0 ? ` (${formatNumber(suppressed)} more suppressed)` : ""}`;
  return { passed, message, value, limit, suppressed, stackCount: 0, stacks: [] };
}

/**
 * A check of stacks. With suppressions it ranks the stacks twice, to find how much those hide.
 * @param {object} rule
 * @param {Check["name"]} rule.name
 * @param {string} rule.subject begins the message
 * @param {string} rule.unit
 * @param {number} rule.limit
 * @param {Filter} rule.filter
 * @param {(filter: Filter) => Ranking} rule.rank
 * @param {(ranking: Ranking) => number} [rule.measure] the value to hold against the limit
 * @param {(stack: import("./types.js").RankedStack) => import("./types.js").CheckStack} rule.describe
 * @returns {Check}
 */
function checkStacks({
  name,
  subject,
  unit,
  limit,
  filter,
  rank,
  measure = ({ gains }) => gains.sum,
  describe,
}) {
  const ranking = rank(filter);
  const value = measure(ranking);
  const suppressed = filter.suppressions?.length
    ? measure(rank({ ...filter, suppressions: [] })) - value
    : 0;
  const outcome = outcomeOf(subject, value, unit, limit, suppressed);
  if (outcome.passed) return { name, ...outcome };
  const { count, stacks } = ranking.gains;
  return { name, ...outcome, stackCount: count, stacks: stacks.map(describe) };
}

/**
 * @param {ProfileFile} file
 * @param {number} warmup
 */
export function hasEnoughCycles(file, warmup) {
  return lastSeries(file).length > warmup + FEWEST_CYCLES;
}

/**
 * The numbers of the snapshots that begin and end the cycles of the last series. The first is 0, the
 * start of the app, unless a CYCLES_START mark began the series.
 * @param {ProfileFile} file
 */
function lastSeries(file) {
  const all = file.marksLabelled(CYCLE).map((mark) => mark.number);
  const start =
    file.marksLabelled(CYCLES_START).findLast((mark) => mark.number < all[all.length - 1])
      ?.number ?? 0;
  return [start, ...all.filter((number) => number > start)];
}

/**
 * Like lastSeries(), without the warm-up. Throws if too few cycles are left.
 * @param {ProfileFile} file
 * @param {number} warmup
 */
function cycleMarks(file, warmup) {
  const marks = lastSeries(file);
  if (!hasEnoughCycles(file, warmup)) {
    throw new InputError(
      `${file.name} has ${countOf(marks.length - 1, "cycle")}, too few to judge growth: that takes ${warmup + FEWEST_CYCLES}, with ${warmup} for warm-up. Record more with \`emheap run --scenario FILE --cycles N\` or mark("cycle"), or check --max-live or --max-peak.`,
    );
  }
  return marks.slice(warmup);
}

/**
 * @param {ProfileFile} file
 * @param {Filter} filter
 * @param {Limits} limits
 * @returns {Check}
 */
function checkGrowth(file, filter, { maxGrowth = 0, warmup, limit }) {
  const marks = cycleMarks(file, warmup);
  const cycles = marks.length - 1;
  const check = checkStacks({
    name: "growth",
    subject: `Growth over ${cycles} cycles`,
    unit: "bytes a cycle",
    limit: maxGrowth,
    filter: { ...filter, allHeaps: true },
    rank: (narrowed) => file.rank({ ask: "growth", view: file.view(0, narrowed), marks, limit }),
    measure: ({ gains }) => rounded(gains.sum),
    describe: ({ metrics, frames, rises }) => ({
      bytes: metrics[EMHEAP_LIVE_BYTES],
      frames,
      bytesPerCycle: metrics[EMHEAP_LIVE_BYTES],
      blocksPerCycle: metrics[EMHEAP_LIVE_BLOCKS],
      grewIn: rises,
    }),
  });
  return { ...check, cycles };
}

/**
 * A check for each kind of gauge that has grown. A gauge of bytes may grow by `maxGrowth`, and a count
 * not at all.
 * @param {ProfileFile} file
 * @param {Filter} filter
 * @param {Limits} limits
 * @returns {Check[]}
 */
function checkGauges(file, filter, { maxGrowth = 0, warmup }) {
  const marks = cycleMarks(file, warmup);
  const grown = readGauges(file, 0, marks).gauges.filter(
    (gauge) => gauge.perCycle > 0 && isSelected(gauge, { ...filter, suppressions: [] }),
  );
  /** @param {{perCycle: number}[]} gauges */
  const total = (gauges) => rounded(gauges.reduce((sum, { perCycle }) => sum + perCycle, 0));
  return Object.entries(GAUGE_KINDS).flatMap(([kind, { subject, unit }]) => {
    const ofKind = grown.filter((gauge) => gauge.kind === kind);
    if (!subject || ofKind.length === 0) return [];
    const growing = ofKind
      .filter((gauge) => isSelected(gauge, filter))
      .map(({ title, perCycle, grewIn }) => ({ name: title, perCycle, grewIn }));
    const value = total(growing);
    const limit = unit === "bytes" ? maxGrowth : 0;
    const outcome = outcomeOf(
      subject,
      value,
      unit === "bytes" ? "bytes a cycle" : "a cycle",
      limit,
      rounded(total(ofKind) - value),
    );
    return { name: `growth-${kind}`, ...outcome, cycles: marks.length - 1, growing };
  });
}

/**
 * The checks of the last snapshot's live bytes and peak, against a limit or against a baseline.
 * @param {ProfileFile} file
 * @param {Filter} filter
 * @param {Limits} limits
 */
function checkUsage(file, filter, { maxLive, maxPeak, baseline, tolerance = 0, limit }) {
  /**
   * @param {number} metric an emheap_metric
   * @param {ProfileFile} [base]
   */
  const by = (metric, base) => ({
    unit: base ? "bytes more" : "bytes",
    filter,
    /** @param {Filter} narrowed */
    rank: (narrowed) =>
      file.rank(
        {
          ask: "diff",
          view: file.view(file.last.number, narrowed),
          base: base?.view(base.last.number, narrowed),
          metric: file.metricNumber(METRICS[metric]),
          limit,
        },
        base,
      ),
    /** @param {import("./types.js").RankedStack} stack */
    describe: ({ metrics, frames }) => ({ bytes: metrics[metric], frames }),
  });
  /** @type {Parameters<typeof checkStacks>[0][]} */
  const rules = [];
  if (maxLive !== undefined)
    rules.push({
      ...by(EMHEAP_LIVE_BYTES),
      name: "live",
      subject: "Live at the end",
      limit: maxLive,
    });
  if (maxPeak !== undefined)
    rules.push({ ...by(EMHEAP_PEAK_BYTES), name: "peak", subject: "The peak", limit: maxPeak });
  if (baseline) {
    rules.push({
      ...by(EMHEAP_LIVE_BYTES, baseline),
      name: "baseline-live",
      subject: "Live in stacks that hold more than in the baseline",
      limit: tolerance,
      filter: { ...filter, allHeaps: true },
    });
  }
  if (baseline && [file, baseline].every(({ metrics }) => metrics.includes("peak-bytes"))) {
    rules.push({
      ...by(EMHEAP_PEAK_BYTES, baseline),
      name: "baseline-peak",
      subject: "The peak, against the baseline's",
      limit: tolerance,
      measure: ({ totals }) => Math.max(0, totals[EMHEAP_PEAK_BYTES]),
    });
  }
  return rules.map(checkStacks);
}

/**
 * Fails a file that lacks some blocks.
 * @param {ProfileFile} file
 * @returns {Check[]}
 */
function checkComplete(file) {
  const value = file.last.counters.untrackedBlocks;
  const message = `${file.name} has ${countOf(value, "untracked block")}, among which a leak could hide. Link with a larger budget=`;
  return value > 0 ? [{ name: "complete", ...outcomeOf("", value, "", 0), message }] : [];
}

/**
 * Fails a run in which an allocation failed, because a leak stops growing when the heap is full.
 * @param {ProfileFile} file
 * @param {Filter} filter
 * @returns {Check[]}
 */
function checkOutOfMemory(file, { suppressions = [] }) {
  const value = file.marksLabelled(OUT_OF_MEMORY).length;
  if (value === 0 || suppressions.some((pattern) => pattern.test(OUT_OF_MEMORY))) return [];
  const message = `The app ran out of memory, which hides growth. See \`emheap top --at ${OUT_OF_MEMORY}\`, or suppress leak:${OUT_OF_MEMORY}`;
  return [{ name: OUT_OF_MEMORY, ...outcomeOf("", value, "", 0), message }];
}

/**
 * Runs the checks that `limits` asks for. With no limit and no baseline, any growth fails.
 * @param {ProfileFile} file
 * @param {Filter} filter
 * @param {Limits} limits
 * @returns {import("./types.js").Verdict}
 */
export function check(file, filter, limits) {
  const files = limits.baseline ? [file, limits.baseline] : [file];
  const usage = checkUsage(file, filter, limits);
  const judgesGrowth = limits.maxGrowth !== undefined || usage.length === 0;
  const checks = [
    ...files.flatMap(checkComplete),
    ...(judgesGrowth ? [checkGrowth(file, filter, limits)] : []),
    ...usage,
    ...(judgesGrowth
      ? [...checkGauges(file, filter, limits), ...checkOutOfMemory(file, filter)]
      : []),
  ];
  const { focus } = file.view(0, filter);
  const focusMatchesNothing = focus?.length === 0 && checks.every(({ growing }) => !growing);
  return {
    passed: checks.every(({ passed }) => passed),
    checks,
    warnings: [
      ...ProfileFile.warningsOf(files),
      ...(focusMatchesNothing ? ["--focus matches no frame, so no stack was judged."] : []),
    ],
  };
}
