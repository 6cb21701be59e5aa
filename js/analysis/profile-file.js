// One open recording or hotkey file: its marks and frames, and questions to the C analysis.
import { nameCounters } from "../bridge/counters.js";
import { InputError } from "./errors.js";
import { asUtf8 } from "./text.js";

/**
 * @typedef {import("./types.js").Frame} Frame
 * @typedef {import("./types.js").Snapshot} Snapshot
 * @typedef {import("./types.js").Filter} Filter
 */

// In the order of emheap_metric and emheap_role.
export const METRICS = [
  "live-bytes",
  "live-blocks",
  "total-bytes",
  "total-blocks",
  "peak-bytes",
  "temporary-blocks",
];
const KINDS = ["wasm", "allocator", "wasm", "wasm", "wasm", "script", "marker", "thread", "heap"];

/** The mark that the bridge makes when an allocation fails. */
export const OUT_OF_MEMORY = "out-of-memory";

const NAMES_LISTED = 30;

/** @param {string[]} names */
function list(names) {
  const more = names.length > NAMES_LISTED ? `, and ${names.length - NAMES_LISTED} more` : "";
  return names.slice(0, NAMES_LISTED).join(", ") + more;
}

/** @param {string} text */
function parseSettings(text) {
  try {
    return { ...JSON.parse(text) };
  } catch {
    return {};
  }
}

export class ProfileFile {
  /**
   * @param {import("./analyzer.js").Analyzer} analyzer
   * @param {string} name
   * @param {Uint8Array} bytes
   */
  constructor(analyzer, name, bytes) {
    const summary = analyzer.callForJson("open", asUtf8(bytes), `read ${name}`);
    this.analyzer = analyzer;
    this.name = name;
    this.index = analyzer.fileCount++;
    /** @type {Record<string, unknown>} */
    this.settings = parseSettings(summary.settings);
    this.startTime = Number(summary.startTime);
    this.sampleBytes = Number(summary.sampleBytes);
    this.cutOff = Boolean(summary.cutOff);
    this.metrics = METRICS.filter((_, i) => summary.knownMetrics & (1 << i));
    /** @type {Frame[]} */
    this.frames = summary.frames.map(
      (/** @type {any[]} */ [name, file, line, column, role, isLibrary]) => ({
        name,
        kind: isLibrary ? "library" : KINDS[role],
        ...(file && { file }),
        ...(line && { line }),
        ...(column && { column }),
      }),
    );
    /** @type {string[]} */
    this.heaps = summary.heaps.map((/** @type {number} */ frame) =>
      frame ? this.frames[frame].name : "malloc",
    );
    /** @type {Snapshot[]} */
    this.snapshots = summary.snapshots.map(
      (
        /** @type {any} */ {
          number,
          label,
          microseconds,
          highestBytes,
          hasGraph = false,
          counters,
        },
      ) => ({
        number,
        label,
        timeMs: microseconds / 1000,
        highestBytes,
        hasGraph,
        counters: nameCounters(counters),
      }),
    );
    /** @type {string[]} */
    this.gaugeNames = summary.gauges;
    this.last = this.snapshots[this.snapshots.length - 1];
  }

  /** @param {string} label */
  marksLabelled(label) {
    return this.snapshots.filter((snapshot) => snapshot.label === label);
  }

  /**
   * @param {string | undefined} mark a label, "label:N" or a number; the last snapshot if undefined
   * @returns {Snapshot}
   */
  find(mark) {
    if (mark === undefined) return this.last;
    const [, label, nth] = /^(.*):(\d+)$/s.exec(mark) ?? [];
    const found =
      this.marksLabelled(mark).pop() ??
      (nth ? this.marksLabelled(label)[Number(nth) - 1] : undefined) ??
      (/^\d+$/.test(mark) ? this.snapshots[Number(mark) - 1] : undefined);
    if (found) return found;
    /** @type {Map<string, number>} */
    const counts = new Map();
    for (const { label } of this.snapshots) {
      if (label !== undefined) counts.set(label, (counts.get(label) ?? 0) + 1);
    }
    const marks = [...counts].map(([label, count]) =>
      count > 1 ? `${label}:1 to ${label}:${count}` : label,
    );
    throw new InputError(
      `${this.name} has no mark "${mark}". Its marks are: ${list(marks) || "none"}. Its snapshots are numbered 1 to ${this.last.number}.`,
    );
  }

  /**
   * The same, but for a snapshot with a heap graph.
   * @param {string | undefined} mark
   */
  findGraph(mark) {
    const all = this.snapshots.filter(({ hasGraph }) => hasGraph);
    const found = mark === undefined ? all.at(-1) : this.find(mark);
    if (found?.hasGraph) return found;
    if (all.length > 0)
      throw new InputError(
        `that snapshot has no heap graph. These have: ${list(all.map(({ number }) => String(number)))}.`,
      );
    const remedy =
      this.sampleBytes > 0
        ? "A graph needs every block, so link without sample=."
        : "`emheap run` adds one at the end, and mark(label, {heapGraph: true}) at any time.";
    throw new InputError(`${this.name} has no heap graph. ${remedy}`);
  }

  /** @param {number[]} ids */
  framesOf(ids) {
    return ids.map((id) => this.frames[id]);
  }

  /** @param {string} metric */
  metricNumber(metric) {
    if (!this.metrics.includes(metric)) {
      throw new InputError(
        `${this.name} has no ${metric}, only ${this.metrics.join(", ")}. Use a recording.`,
      );
    }
    return METRICS.indexOf(metric);
  }

  /** @param {(frame: Frame) => boolean} matches */
  framesWhere(matches) {
    return this.frames.flatMap((frame, id) => (id > 0 && matches(frame) ? id : []));
  }

  /**
   * Refuses a heap or a thread that none of the files has.
   * @param {Filter} filter
   * @param {ProfileFile[]} files
   */
  static checkFilter({ heap, thread }, files) {
    const heaps = files.flatMap((file) => file.heaps);
    const threads = files.flatMap((file) =>
      file.frames.filter(({ kind }) => kind === "thread").map(({ name }) => name),
    );
    if (heap !== undefined && !heaps.includes(heap)) {
      throw new InputError(
        `there is no heap "${heap}". The heaps are: ${list([...new Set(heaps)])}.`,
      );
    }
    if (thread !== undefined && !threads.includes(thread)) {
      throw new InputError(
        `there is no thread "${thread}". The threads are: ${list([...new Set(threads)]) || "none, because the build has no threads"}.`,
      );
    }
  }

  /**
   * A part of a request: one snapshot's stacks, narrowed by a filter.
   * @param {number} snapshot
   * @param {Filter} filter
   */
  view(snapshot, { focus, ignore, suppressions = [], heap, thread, allHeaps }) {
    /** @type {(pattern: RegExp, frame: Frame) => boolean} */
    const matches = (pattern, { name, file }) =>
      pattern.test(name) || (file !== undefined && pattern.test(file));
    const ignored = [...suppressions, ...(ignore ? [ignore] : [])];
    return {
      file: this.index,
      snapshot,
      heap: allHeaps && heap === undefined ? undefined : this.heaps.indexOf(heap ?? "malloc"),
      focus: focus && this.framesWhere((frame) => matches(focus, frame)),
      ignore: this.framesWhere((frame) => ignored.some((pattern) => matches(pattern, frame))),
      thread:
        thread === undefined
          ? undefined
          : this.framesWhere(({ kind, name }) => kind === "thread" && name === thread),
    };
  }

  /** @param {object} request */
  ask(request) {
    return this.analyzer.callForJson(
      "ask",
      new TextEncoder().encode(JSON.stringify(request)),
      `analyse ${this.name}`,
    );
  }

  /**
   * For the questions whose answer is a ranked list of stacks.
   * @param {object} request
   * @param {ProfileFile} [base]
   * @returns {import("./types.js").Findings}
   */
  rank(request, base = this) {
    const answer = this.ask(request);
    for (const finding of [...answer.gains.stacks, ...answer.losses.stacks]) {
      finding.frames = (finding.fromBase ? base : this).framesOf(finding.stack);
    }
    return answer;
  }

  /** What a reader of its figures must know. */
  warnings() {
    const { untrackedBlocks, untrackedBytes } = this.last.counters;
    return [
      this.cutOff &&
        `${this.name} was cut off, as by a crash. It is read up to snapshot ${this.last.number}, its last whole one.`,
      this.sampleBytes > 0 &&
        `${this.name} was sampled about every ${this.sampleBytes} bytes, so its figures are estimates.`,
      untrackedBlocks > 0 &&
        `${this.name} lacks ${untrackedBlocks} untracked blocks of ${untrackedBytes} bytes, because the table budget ran out. Link with a larger budget=.`,
    ].filter((warning) => warning !== false);
  }
}
