// Asks the analyzer for its verdict on a recording, and words it. src/analyze/verdict.h does the judging.
import * as C from "../../dist/definitions.js";
import { readBadFrees, warnOfBadFree } from "./bad-frees.js";
import { InputError } from "./errors.js";
import { readFindings, STACKS_IN_FINDING } from "./findings.js";
import { describeGauge, GAUGE_KINDS, matchGauges } from "./gauges.js";
import { ProfileFile } from "./profile-file.js";
import { rowsOf } from "./rows.js";
import { countOf, formatNumber } from "./sizes.js";

/**
 * @typedef {import("./types.js").Check} Check
 * @typedef {import("./types.js").Filter} Filter
 */

/**
 * The sizes are in bytes.
 * @typedef {object} Limits
 * @property {number} [maxLive]
 * @property {number} [maxPeak]
 * @property {number} [maxHeap]
 * @property {number} [maxUnreachable]
 * @property {number} [maxGrowth] a cycle
 * @property {number} warmup how many first cycles to leave out
 * @property {ProfileFile} [baseline]
 * @property {number} [tolerance] how much more than the baseline is allowed
 * @property {number} [limit] how many findings and stacks a failed check lists
 * @property {number} [stacksEach] how many stacks a finding lists
 */

/**
 * The analyzer's answer. The members are those of emheap_verdict and emheap_check.
 * @typedef {{metrics: number[], rises: number, mayBeFilling: boolean, stack: number[]}} RawStack
 * @typedef {{kind: number, passed: boolean, value: number, limit: number, suppressed: number, couldHide: number,
 *   isOfBaseline: boolean, isOfGrowth: boolean, blamed: {count: number, stacks: RawStack[]}, gaugeKind: number,
 *   ownCycles: number, gauges: number[][], findings: import("./findings.js").RawFindings}} RawCheck
 * @typedef {{passed: boolean, lacksCycles: boolean, ending: number, cycles: number, recordedCycles: number, lateCycles: number,
 *   seconds: number, checks: RawCheck[], badFrees: import("./bad-frees.js").RawBadFree[]}} RawVerdict
 */

/** The recording has too few cycles, or no heap graph, for what was asked, and nothing has failed. */
export class CannotJudgeError extends InputError {}

export const FEWEST_CYCLES = C.EMHEAP_FEWEST_CYCLES;
export const DEFAULT_WARMUP = C.EMHEAP_DEFAULT_WARMUP;

/** With fewer cycles than this, a pass that leaves room for a leak advises more. */
const MANY_CYCLES = 20;

/** A suppression that is the exact name of one of these turns that check off. */
const WAIVABLE = [C.EMHEAP_CHECK_OUT_OF_MEMORY, C.EMHEAP_CHECK_HEAP_GROWTH];

/**
 * @param {import("./types.js").Suppression} suppression
 * @param {number} kind of a check
 */
const waives = ({ pattern }, kind) =>
  pattern.replace(/^\^|\$$/g, "") === C.EMHEAP_CHECK_NAMES[kind];

/**
 * What the questions "verdict" and "diagnosis" have in common. src/query/verdict.c describes it.
 * @param {ProfileFile} file
 * @param {number} snapshot the last to look at
 * @param {Filter} filter
 * @param {{warmup: number, limit?: number, stacksEach?: number, isRunning?: boolean}} limits
 */
export function judgingRequest(file, snapshot, filter, limits) {
  const { warmup, limit, stacksEach = STACKS_IN_FINDING, isRunning } = limits;
  return {
    view: file.view(snapshot, { ...filter, allHeaps: true }),
    warmup,
    limit,
    stacksEach,
    isRunning,
    isStale: file.isStale,
    lacksFiles: file.missingFiles.length > 0,
    ...matchGauges(file, filter),
    waived: WAIVABLE.filter((kind) => filter.suppressions?.some((each) => waives(each, kind))),
  };
}

/**
 * How each check's message begins, its unit, and which figure of a stack counts against it.
 * @type {Record<number, [string, string, number]>}
 */
const WORDING = {
  [C.EMHEAP_CHECK_GROWTH]: ["Growth", "bytes", C.EMHEAP_LIVE_BYTES],
  [C.EMHEAP_CHECK_LIVE]: ["Live at the end", "bytes", C.EMHEAP_LIVE_BYTES],
  [C.EMHEAP_CHECK_PEAK]: ["The peak", "bytes", C.EMHEAP_PEAK_BYTES],
  [C.EMHEAP_CHECK_HEAP]: ["The heap's size, with its free space", "bytes", C.EMHEAP_GROWN_BYTES],
  [C.EMHEAP_CHECK_UNREACHABLE]: ["Unreachable at the end", "bytes", C.EMHEAP_LIVE_BYTES],
  [C.EMHEAP_CHECK_BAD_FREES]: ["Double or invalid frees", "", C.EMHEAP_LIVE_BLOCKS],
  [C.EMHEAP_CHECK_BASELINE_LIVE]: [
    "Live in stacks that hold more than in the baseline",
    "bytes more",
    C.EMHEAP_LIVE_BYTES,
  ],
  [C.EMHEAP_CHECK_BASELINE_PEAK]: [
    "The peak, against the baseline's",
    "bytes more",
    C.EMHEAP_PEAK_BYTES,
  ],
  [C.EMHEAP_CHECK_HEAP_GROWTH]: [
    "The heap is still growing, because its free space is in gaps that it cannot use",
    "bytes",
    C.EMHEAP_PINNED_BYTES,
  ],
};

/** @type {Record<number, (file: ProfileFile) => string>} */
const ENDINGS = {
  [C.EMHEAP_ENDING_STALE]: ({ name }) =>
    `${name} is an old recording: the last \`emheap run\` did not replace it. Run again, or delete ${name}.stale`,
  [C.EMHEAP_ENDING_STACK_OVERFLOW]: () =>
    "The run did not end well: the C stack overflowed. `emheap memory` shows where",
  [C.EMHEAP_ENDING_FAILURE]: (file) => `The run did not end well: ${file.notes("failure")[0]}`,
  [C.EMHEAP_ENDING_CUT_OFF]: () =>
    "The recording is cut off: its process was killed, or is still running",
  [C.EMHEAP_ENDING_MISSING_FILES]: ({ missingFiles }) =>
    `Part of the run is missing, unreadable or from an earlier run: ${missingFiles.join(", ")}. Keep a run's files together`,
};

/**
 * @param {RawCheck} check
 * @param {RawVerdict} verdict
 * @param {ProfileFile} file the one that the check is about
 */
function messageOf(check, { cycles, seconds, ending }, file) {
  const { kind, passed, value, limit, suppressed, isOfGrowth } = check;
  if (kind === C.EMHEAP_CHECK_COMPLETE)
    return `${file.name} has ${countOf(value, "untracked block")}, among which a leak could hide. Link with a larger budget=`;
  const name = C.EMHEAP_CHECK_NAMES[kind];
  if (kind === C.EMHEAP_CHECK_OUT_OF_MEMORY)
    return `The app ran out of memory, which hides growth. See \`emheap top --at ${name}\`, or suppress leak:${name}`;
  if (kind === C.EMHEAP_CHECK_ENDING) return ENDINGS[ending](file);
  if (kind === C.EMHEAP_CHECK_INSTANCES) {
    return passed
      ? `Instances that pile up: ${formatNumber(suppressed)} a cycle, all suppressed`
      : `Instances pile up: ${formatNumber(value)} more a cycle are not collected, and each keeps its whole wasm memory`;
  }
  const [subject, unit] = WORDING[kind] ?? [
    GAUGE_KINDS[C.EMHEAP_GAUGE_KIND_NAMES[check.gaugeKind]].subject,
    C.EMHEAP_GAUGE_UNIT_NAMES[check.gaugeKind] === "bytes" ? "bytes" : "",
  ];
  const span = seconds > 0 ? countOf(Math.round(10 * seconds) / 10, "second") : `${cycles} cycles`;
  const amount = [formatNumber(value), unit, isOfGrowth && (seconds > 0 ? "a second" : "a cycle")];
  const outcome =
    !passed && value <= limit
      ? "but empty blocks are lost, and each takes room in the heap"
      : `${passed ? "within" : "over"} the limit of ${formatNumber(limit)}`;
  return [
    kind === C.EMHEAP_CHECK_GROWTH ? `${subject} over ${span}: ` : `${subject}: `,
    `${amount.filter(Boolean).join(" ")}, ${outcome}`,
    suppressed > 0 ? ` (${formatNumber(suppressed)} more suppressed)` : "",
  ].join("");
}

/**
 * What a pass of the growth check proves, or why a failure may not last.
 * @param {RawCheck} check
 * @param {RawVerdict} verdict
 * @param {ProfileFile} file
 */
function noteOf({ passed, couldHide, blamed }, { cycles, lateCycles, seconds }, file) {
  const more = seconds > 0 ? "Record for longer" : `Run more cycles, such as ${3 * (cycles + 1)},`;
  if (!passed) {
    return blamed.stacks.length > 0 && blamed.stacks.every(({ mayBeFilling }) => mayBeFilling)
      ? `This is slowing down or has seldom risen, so it may be a cache that is still filling. ${more} to tell.`
      : undefined;
  }
  const rare =
    seconds > 0
      ? "strikes only a few times in that long"
      : `strikes less than once in ${countOf(lateCycles, "cycle")}`;
  const cause = file.sampleBytes > 0 ? "the sampling error" : "the stack that varies the most";
  const small = `is under ${countOf(Math.ceil(couldHide), "byte")} ${seconds > 0 ? "a second" : "a cycle"}, which ${cause} would cover`;
  const advice = couldHide > 0 && cycles < MANY_CYCLES ? ` ${more} to narrow that.` : "";
  return `A leak could still hide only if it ${couldHide > 0 ? `${small}, or if it ${rare}` : rare}.${advice}`;
}

/**
 * @param {RawCheck} raw
 * @param {RawVerdict} verdict
 * @param {ProfileFile} file
 * @param {ProfileFile} [baseline]
 * @returns {Check}
 */
export function wordCheck(raw, verdict, file, baseline) {
  const { kind, passed, value, limit, suppressed, blamed } = raw;
  const isOfGauges = kind === C.EMHEAP_CHECK_GAUGES;
  const isOfStackGrowth = kind === C.EMHEAP_CHECK_GROWTH;
  const name = /** @type {Check["name"]} */ (
    isOfGauges ? `growth-${C.EMHEAP_GAUGE_KIND_NAMES[raw.gaugeKind]}` : C.EMHEAP_CHECK_NAMES[kind]
  );
  const stacks = blamed.stacks.map(({ metrics, rises, mayBeFilling, stack }) => ({
    bytes: metrics[WORDING[kind][2]],
    frames: file.framesOf(stack),
    ...(kind === C.EMHEAP_CHECK_UNREACHABLE && { blocks: metrics[C.EMHEAP_LIVE_BLOCKS] }),
    ...(isOfStackGrowth && {
      bytesPerCycle: metrics[C.EMHEAP_LIVE_BYTES],
      blocksPerCycle: metrics[C.EMHEAP_LIVE_BLOCKS],
      grewIn: rises,
      mayBeFilling,
    }),
  }));
  const growing = rowsOf(C.EMHEAP_GAUGE_TREND_ROW_FIELDS, raw.gauges).map(
    ({ gauge, ...trend }) => ({
      name: describeGauge(file.gaugeIds[gauge]).title,
      ...trend,
    }),
  );
  return {
    name,
    passed,
    message: messageOf(raw, verdict, (raw.isOfBaseline && baseline) || file),
    value,
    limit,
    suppressed,
    findingCount: raw.findings.count,
    findings: readFindings(file, raw.findings, raw.isOfGrowth),
    stackCount: blamed.count,
    stacks,
    ...(raw.isOfGrowth && { cycles: verdict.cycles }),
    ...(raw.isOfGrowth && verdict.seconds > 0 && { seconds: verdict.seconds }),
    ...(isOfStackGrowth && { couldHide: raw.couldHide, note: noteOf(raw, verdict, file) }),
    ...(isOfGauges && { growing }),
    ...(kind === C.EMHEAP_CHECK_INSTANCES && { growing, cycles: raw.ownCycles }),
    ...(kind === C.EMHEAP_CHECK_BAD_FREES && { badFrees: readBadFrees(file, verdict.badFrees) }),
  };
}

/**
 * The user's suppressions that match no frame and no gauge of any of the files, and waive no check.
 * @param {ProfileFile[]} files
 * @param {Filter} filter
 */
export function unusedSuppressions(files, { suppressions = [] }) {
  /** @type {(file: ProfileFile, suppression: import("./types.js").Suppression) => boolean} */
  const matches = (file, suppression) => {
    const alone = { suppressions: [suppression] };
    return (
      file.view(0, alone).suppress.length + matchGauges(file, alone).suppressedGauges.length > 0
    );
  };
  return suppressions
    .filter((each) => !WAIVABLE.some((kind) => waives(each, kind)))
    .filter((each) => !files.some((file) => matches(file, each)))
    .map(({ pattern }) => `leak:${pattern}`);
}

/**
 * Runs the checks that `limits` asks for. With no limit and no baseline, any growth fails.
 * @param {ProfileFile} file
 * @param {Filter} filter
 * @param {Limits} limits
 * @returns {import("./types.js").Verdict}
 */
export function check(file, filter, limits) {
  const { baseline, warmup, maxGrowth, maxLive, maxPeak, maxHeap, maxUnreachable, tolerance } =
    limits;
  const files = baseline ? [file, baseline] : [file];
  if (maxPeak !== undefined) file.metricNumber("peak-bytes");
  if (maxLive !== undefined || baseline) for (const each of files) each.metricNumber("live-bytes");
  if (maxHeap !== undefined) file.requireMemory();
  const graph = file.snapshots.findLast(({ hasGraph }) => hasGraph);
  const request = judgingRequest(file, file.last.number, filter, limits);
  /** @type {RawVerdict} */
  const raw = file.ask({
    ask: "verdict",
    ...request,
    base: baseline?.view(baseline.last.number, { ...filter, allHeaps: true }),
    graphAt: graph?.number,
    maxUnreachable: graph && maxUnreachable,
    ...{ maxGrowth, maxLive, maxPeak, maxHeap, tolerance },
  });
  // A crash is why there is no graph, and is the thing to report.
  if (maxUnreachable !== undefined && !graph && raw.ending === C.EMHEAP_ENDING_WELL)
    throw new CannotJudgeError(file.whyNoGraph());
  const checks = raw.checks.map((each) => wordCheck(each, raw, file, baseline));
  const tooFew =
    file.sessions > 0
      ? `${file.name} is a merge, which has no cycles to judge. See its growth with \`emheap diff --from halfway\`, or check --max-live or --baseline.`
      : `${file.name} has ${countOf(raw.recordedCycles, "cycle")}, too few to judge growth: that takes ${warmup + FEWEST_CYCLES}, with ${warmup} for warm-up. Record more with \`emheap run --scenario FILE --cycles N\` or mark("cycle"), or check --max-unreachable, --max-live or --max-peak.`;
  const badFrees = readBadFrees(file, raw.badFrees);
  const unchecked = checks.some((each) => each.badFrees) ? [] : badFrees.map(warnOfBadFree);
  if (raw.lacksCycles && checks.every(({ passed }) => passed))
    throw new CannotJudgeError([tooFew, ...unchecked.slice(0, 1)].join(" "));
  const focusMatchesNothing =
    request.view.focus?.length === 0 && checks.every(({ growing }) => !growing);
  return {
    passed: raw.passed,
    checks,
    badFrees,
    warnings: [
      ...ProfileFile.warningsOf(files),
      ...(raw.lacksCycles ? [tooFew] : []),
      ...unchecked,
      ...(focusMatchesNothing ? ["--focus matches no frame, so no stack was judged."] : []),
    ],
    unusedSuppressions: unusedSuppressions([file], filter),
  };
}
