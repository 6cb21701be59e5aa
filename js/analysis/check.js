// The leak check, for `emheap check` and the Playwright helper.
import { InputError } from "./errors.js";
import { GAUGE_KINDS, isSelected, readGauges } from "./gauges.js";
import { METRICS, OUT_OF_MEMORY } from "./profile-file.js";
import { countOf, formatNumber } from "./sizes.js";

/**
 * @typedef {import("./profile-file.js").ProfileFile} ProfileFile
 * @typedef {import("./types.js").Check} Check
 * @typedef {import("./types.js").Filter} Filter
 * @typedef {import("./types.js").Findings} Findings
 * @typedef {{maxLive?: number, maxPeak?: number, maxGrowth?: number, warmup: number, baseline?: ProfileFile,
 *   tolerance?: number, limit?: number}} Limits
 */

export const FEWEST_CYCLES = 2;

/**
 * A sum of fractions can come out a hair too high.
 * @param {number} sum
 */
const rounded = (sum) => Number(sum.toPrecision(12));

/**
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
 * @param {{name: string, subject: string, unit: string, limit: number, metric: number}} about
 * @param {Filter} filter
 * @param {(filter: Filter) => Findings} find
 * @param {(findings: Findings) => number} measure
 * @returns {Check & {findings: Findings}}
 */
function judge(
  { name, subject, unit, limit, metric },
  filter,
  find,
  measure = ({ gains }) => gains.sum,
) {
  const findings = find(filter);
  const value = measure(findings);
  const suppressed = filter.suppressions?.length
    ? measure(find({ ...filter, suppressions: [] })) - value
    : 0;
  const outcome = outcomeOf(subject, value, unit, limit, suppressed);
  if (outcome.passed) return { name, ...outcome, findings };
  const stacks = findings.gains.stacks.map(({ metrics, frames }) => ({
    bytes: metrics[metric],
    frames,
  }));
  return { name, ...outcome, stackCount: findings.gains.count, stacks, findings };
}

/**
 * @param {ProfileFile} file
 * @param {number} warmup
 */
export function hasEnoughCycles(file, warmup) {
  return lastSeries(file).length > warmup + FEWEST_CYCLES;
}

/**
 * The snapshots that bound the last series of cycles. A mark "cycles-start" begins one.
 * @param {ProfileFile} file
 */
function lastSeries(file) {
  const all = file.marksLabelled("cycle").map((mark) => mark.number);
  const start =
    file.marksLabelled("cycles-start").findLast((mark) => mark.number < all[all.length - 1])
      ?.number ?? 0;
  return [start, ...all.filter((number) => number > start)];
}

/**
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
 */
function checkGrowth(file, filter, { maxGrowth = 0, warmup, limit }) {
  const marks = cycleMarks(file, warmup);
  const cycles = marks.length - 1;
  const check = judge(
    {
      name: "growth",
      subject: `Growth over ${cycles} cycles`,
      unit: "bytes a cycle",
      limit: maxGrowth,
      metric: 0,
    },
    { ...filter, allHeaps: true },
    (narrowed) => file.rank({ ask: "growth", view: file.view(0, narrowed), marks, limit }),
    ({ gains }) => rounded(gains.sum),
  );
  const stacks = check.stacks.map((stack, i) => {
    const { metrics, rises } = check.findings.gains.stacks[i];
    return { ...stack, bytesPerCycle: metrics[0], blocksPerCycle: metrics[1], grewIn: rises };
  });
  return { ...check, cycles, stacks };
}

/**
 * A check for each kind of gauge that has grown. Bytes have the limit, and counts may not grow.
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
  return Object.entries(GAUGE_KINDS).flatMap(([kind, { subject, unit, unjudged }]) => {
    const ofKind = grown.filter((gauge) => gauge.kind === kind);
    if (unjudged || ofKind.length === 0) return [];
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
 * @param {ProfileFile} file
 * @param {Filter} filter
 * @param {Limits} limits
 */
function checkLevels(file, filter, { maxLive, maxPeak, baseline, tolerance = 0, limit }) {
  /** @type {(name: string, base?: ProfileFile) => (filter: Filter) => Findings} */
  const finder = (name, base) => (narrowed) => {
    const view = file.view(file.last.number, narrowed);
    return file.rank(
      {
        ask: "diff",
        view,
        base: base?.view(base.last.number, narrowed),
        metric: file.metricNumber(name),
        limit,
      },
      base,
    );
  };
  const live = { unit: "bytes", metric: METRICS.indexOf("live-bytes") };
  const peak = { unit: "bytes", metric: METRICS.indexOf("peak-bytes") };
  const checks = [];
  if (maxLive !== undefined) {
    checks.push(
      judge(
        { ...live, name: "live", subject: "Live at the end", limit: maxLive },
        filter,
        finder("live-bytes"),
      ),
    );
  }
  if (maxPeak !== undefined) {
    checks.push(
      judge(
        { ...peak, name: "peak", subject: "The peak", limit: maxPeak },
        filter,
        finder("peak-bytes"),
      ),
    );
  }
  if (baseline) {
    const about = {
      ...live,
      name: "baseline-live",
      subject: "Live in stacks that hold more than in the baseline",
      limit: tolerance,
    };
    checks.push(
      judge(
        { ...about, unit: "bytes more" },
        { ...filter, allHeaps: true },
        finder("live-bytes", baseline),
      ),
    );
  }
  if (baseline && [file, baseline].every(({ metrics }) => metrics.includes("peak-bytes"))) {
    const about = {
      ...peak,
      name: "baseline-peak",
      subject: "The peak, against the baseline's",
      unit: "bytes more",
      limit: tolerance,
    };
    checks.push(
      judge(about, filter, finder("peak-bytes", baseline), ({ totals }) =>
        Math.max(0, totals[peak.metric]),
      ),
    );
  }
  return checks;
}

/**
 * @param {ProfileFile} file
 * @returns {Check[]}
 */
function checkComplete(file) {
  const value = file.last.counters.untrackedBlocks;
  const message = `${file.name} has ${countOf(value, "untracked block")}, among which a leak could hide. Link with a larger budget=`;
  return value > 0 ? [{ name: "complete", ...outcomeOf("", value, "", 0), message }] : [];
}

/**
 * A leak stops growing when the heap is full.
 * @param {ProfileFile} file
 * @param {Filter} filter
 * @returns {Check[]}
 */
function checkFailures(file, { suppressions = [] }) {
  const value = file.marksLabelled(OUT_OF_MEMORY).length;
  if (value === 0 || suppressions.some((pattern) => pattern.test(OUT_OF_MEMORY))) return [];
  const message = `The app ran out of memory, which hides growth. See \`emheap top --at ${OUT_OF_MEMORY}\`, or suppress leak:${OUT_OF_MEMORY}`;
  return [{ name: OUT_OF_MEMORY, ...outcomeOf("", value, "", 0), message }];
}

/**
 * With no limit and no baseline, any growth fails.
 * @param {ProfileFile} file
 * @param {Filter} filter
 * @param {Limits} limits
 * @returns {import("./types.js").Verdict}
 */
export function check(file, filter, limits) {
  const files = limits.baseline ? [file, limits.baseline] : [file];
  const levels = checkLevels(file, filter, limits);
  const judgesGrowth = limits.maxGrowth !== undefined || levels.length === 0;
  const checks = [
    ...files.flatMap(checkComplete),
    ...[...(judgesGrowth ? [checkGrowth(file, filter, limits)] : []), ...levels].map(
      ({ findings: _, ...rest }) => rest,
    ),
    ...(judgesGrowth ? [...checkGauges(file, filter, limits), ...checkFailures(file, filter)] : []),
  ];
  const { focus } = file.view(0, filter);
  const isUnfocused = focus?.length === 0 && checks.every(({ growing }) => !growing);
  return {
    passed: checks.every(({ passed }) => passed),
    checks,
    warnings: [
      ...files.flatMap((each) => each.warnings()),
      ...(isUnfocused ? ["--focus matches no frame, so no stack was judged."] : []),
    ],
  };
}
