// One open recording or hotkey file: its snapshots and frames, and the way to ask the analyzer about it.
import { EMHEAP_UNIT_CLASS } from "../../dist/definitions.js";
import { nameCounters } from "../bridge/counters.js";
import { RECORDING_START } from "../bridge/mark-labels.js";
import { noteId } from "../bridge/notes.js";
import { readOverflow } from "./c-stack.js";
import { asUtf8 } from "./encoding.js";
import { InputError } from "./errors.js";
import { framesOfPackage, isLibrary, markLibrary } from "./library.js";
import { METRICS } from "./metrics.js";
import { matchesFrame } from "./patterns.js";
import { tellPathsApart } from "./printed-paths.js";
import { countOf } from "./sizes.js";
import { symbolWarnings } from "./symbols.js";

/**
 * @typedef {import("./types.js").Frame} Frame
 * @typedef {import("./types.js").Snapshot} Snapshot
 * @typedef {import("./types.js").Filter} Filter
 * @typedef {import("./types.js").Request} Request
 */

/** In bytes. Whoever reads a file refuses a larger one first. */
export const LARGEST_FILE = 2 ** 30;

/** The name of heap 0, which is the default of a filter. */
export const MALLOC_HEAP = "malloc";

const NAMES_LISTED = 30;

/**
 * Lists the choices for an error message.
 * @param {string[]} names
 */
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
    /** The file's number in the analyzer. */
    this.index = analyzer.fileCount++;
    /**
     * How the app was linked.
     * @type {Record<string, unknown>}
     */
    this.settings = parseSettings(summary.settings);
    /** Whether Uno's profiler wrote the file. Its stacks say less than emheap's. */
    this.isFromUno = this.settings.profiler === "uno";
    /** Whether the module was attached as it loaded, and not linked with emheap. */
    this.isAttached = this.settings.attached === true;
    this.startTime = Number(summary.startTime);
    /** Which build wrote the file; "" if that is not known. */
    this.buildId = String(summary.origin.buildId);
    /** What all the files of one instance share; "" if that is not known. */
    this.session = String(summary.origin.session);
    /**
     * Those of setLabels, at the last snapshot.
     * @type {Record<string, string>}
     */
    this.labels = Object.fromEntries(summary.origin.labels);
    /** Whether the file is a pprof upload, whose totals count from the upload before. */
    this.isChange = Boolean(summary.origin.isChange);
    /** How many sessions `emheap merge` has added up; 0 for any other file. */
    this.sessions = Number(summary.sessions);
    /** Whether the live figures are what those sessions gained an hour. */
    this.isGrowth = Boolean(summary.isGrowth);
    /** The mean distance between samples; 0 if every block was recorded. */
    this.sampleBytes = Number(summary.sampleBytes);
    /** Whether the file stops short of its end, as after a crash or while the app runs. */
    this.cutOff = Boolean(summary.cutOff);
    /** The metrics that the file holds. A hotkey file has only some. */
    this.metrics = METRICS.filter((_, i) => summary.knownMetrics & (1 << i));
    /**
     * By frame id. Id 0 stands for no frame.
     * @type {Frame[]}
     */
    this.frames = summary.frames;
    tellPathsApart(this.frames);
    /**
     * The ids of the builds whose frames are raw.
     * @type {string[]}
     */
    this.missingSymbols = summary.missingSymbols;
    /** Whether a symbol file has given any frames their names. */
    this.wasResolved = Boolean(summary.wasResolved);
    /**
     * The ids of the placeholders which say that a stack was cut short.
     * @type {number[]}
     */
    this.truncationFrames = summary.truncationFrames;
    this.threads = this.frames.filter(({ kind }) => kind === "thread").map(({ name }) => name);
    /** @type {string[]} */
    this.heaps = summary.heaps.map((/** @type {number} */ frame) =>
      frame ? this.frames[frame].name : MALLOC_HEAP,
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
    this.gaugeIds = summary.gauges;
    if (this.isAttached) framesOfPackage(this.frames, this.notes("glue")[0]).forEach(markLibrary);
    this.last = this.snapshots[this.snapshots.length - 1];
    /** Whether a later run was to replace the file, and did not. run-files.js finds this out. */
    this.isStale = false;
    /**
     * The further files of its run that were looked for in vain.
     * @type {string[]}
     */
    this.missingFiles = [];
    /**
     * What source maps have given besides the frames. source-maps.js fills it in.
     * @type {{sources: import("../symbolize/types.js").Sources, warnings: string[]}}
     */
    this.fromMaps = { sources: [], warnings: [] };
  }

  /**
   * The texts of the file's notes of one kind.
   * @param {import("../bridge/notes.js").NoteKind} kind
   */
  notes(kind) {
    const start = noteId([kind, ""]);
    return this.gaugeIds.flatMap((id) => (id.startsWith(start) ? id.slice(start.length) : []));
  }

  /** @param {string} label */
  marksLabelled(label) {
    return this.snapshots.filter((snapshot) => snapshot.label === label);
  }

  /**
   * The snapshot that the user named.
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
   * Like find(), but the snapshot must have a heap graph, and the default is the last that has one.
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
    throw new InputError(this.whyNoGraph());
  }

  whyNoGraph() {
    if (this.sessions > 0)
      return `${this.name} is a merge, which has no heap graph. Use one session's recording.`;
    const remedy =
      this.sampleBytes > 0
        ? "A graph needs every block, so link without sample=."
        : "`emheap run` adds one at the end, and mark(label, {heapGraph: true}) at any time.";
    const cause = "Its module was attached, and only one that is linked with emheap can have one.";
    return `${this.name} has no heap graph. ${this.isAttached ? cause : remedy}`;
  }

  /** @param {number[]} ids */
  framesOf(ids) {
    return ids.map((id) => this.frames[id]);
  }

  /**
   * The metric's emheap_metric, for a request. Throws if the file does not hold the metric.
   * @param {import("./metrics.js").Metric} metric
   */
  metricNumber(metric) {
    if (!this.metrics.includes(metric)) {
      throw new InputError(
        `${this.name} has no ${metric}, only ${this.metrics.join(", ")}. Use a recording.`,
      );
    }
    return METRICS.indexOf(metric);
  }

  /**
   * What is to be said of a figure that counts from the upload before.
   * @param {import("./metrics.js").Metric} metric
   */
  warningsAbout(metric) {
    return this.isChange && /^total|^temporary/.test(metric)
      ? [`${this.name} is an upload, so its ${metric} are those since the upload before.`]
      : [];
  }

  /** Throws if the file says nothing of the linear memory, as one from the hotkey does not. */
  requireMemory() {
    if (this.sessions > 0)
      throw new InputError(
        `${this.name} is a merge, which holds stacks alone. Use one session's recording.`,
      );
    if (this.last.counters.memoryBytes === 0)
      throw new InputError(
        `${this.name} holds stacks alone. Use a recording: downloadSnapshot("recording").`,
      );
  }

  /**
   * The ids of the matching frames.
   * @param {(frame: Frame) => boolean} matches
   */
  framesWhere(matches) {
    return this.frames.flatMap((frame, id) => (id > 0 && matches(frame) ? id : []));
  }

  /**
   * Takes the matching frames for library code, in every later question and in every printed stack.
   * @param {import("./types.js").Suppression[]} [patterns]
   */
  addLibraries(patterns = []) {
    const ids = this.framesWhere((frame) => patterns.some((each) => matchesFrame(each, frame)));
    for (const frame of this.framesOf(ids)) markLibrary(frame);
  }

  /**
   * Refuses a heap or a thread that none of the files has.
   * @param {Filter} filter
   * @param {Pick<ProfileFile, "heaps" | "threads">[]} files
   */
  static checkFilter({ heap, thread }, files) {
    const heaps = files.flatMap((file) => file.heaps);
    const threads = files.flatMap((file) => file.threads);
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
   * A request's `view` or `base`: one snapshot's stacks, narrowed by a filter.
   * @param {number} snapshot
   * @param {Filter} filter
   */
  view(snapshot, { focus, ignore, suppressions = [], heap, thread, allHeaps }) {
    return {
      file: this.index,
      isFromUno: this.isFromUno,
      snapshot,
      heap: allHeaps && heap === undefined ? undefined : this.heaps.indexOf(heap ?? MALLOC_HEAP),
      focus: focus && this.framesWhere((frame) => matchesFrame(focus, frame)),
      ignore: ignore && this.framesWhere((frame) => matchesFrame(ignore, frame)),
      suppress: this.framesWhere((frame) => suppressions.some((each) => matchesFrame(each, frame))),
      library: this.framesWhere(isLibrary),
      thread:
        thread === undefined
          ? undefined
          : this.framesWhere(({ kind, name }) => kind === "thread" && name === thread),
    };
  }

  /**
   * Returns the answer's parsed JSON.
   * @param {Request} request
   */
  ask(request) {
    return this.analyzer.callForJson(
      "ask",
      new TextEncoder().encode(JSON.stringify(request)),
      `analyse ${this.name}`,
    );
  }

  /** The whole file as a recording, with the names that symbol files have given. */
  asRecording() {
    /** @type {Request} */
    const request = { ask: "bytes", view: { file: this.index } };
    const input = new TextEncoder().encode(JSON.stringify(request));
    return this.analyzer.callForBytes("ask", input, `read ${this.name}`);
  }

  /**
   * Asks a question whose answer is a ranking of stacks, and looks up each stack's frames.
   * @param {Request} request
   * @param {ProfileFile} [base] the file of the request's `base`
   * @returns {import("./types.js").Ranking}
   */
  rank(request, base = this) {
    if (this.isAttached && "by" in request && request.by === EMHEAP_UNIT_CLASS) {
      throw new InputError(
        `${this.name} is of an attached module, and only one that is linked with emheap has classes. Use --by line.`,
      );
    }
    const answer = this.ask(request);
    for (const ranked of [...answer.gains.stacks, ...answer.losses.stacks]) {
      ranked.frames = (ranked.fromBase ? base : this).framesOf(ranked.stack);
      // Uno's stacks are matched without their JS callers, so the one shown might not be the one to blame.
      if (base.isFromUno !== this.isFromUno)
        ranked.frames = ranked.frames.filter((/** @type {Frame} */ { kind }) => kind !== "script");
    }
    return answer;
  }

  /**
   * The warnings of files that are compared with each other.
   * @param {ProfileFile[]} files
   */
  static warningsOf(files) {
    const unos = files.every((file) => file.isFromUno)
      ? []
      : files.filter((file) => file.isFromUno);
    return [
      ...files.flatMap((file) => file.warnings()),
      ...ProfileFile.perSessionWarnings(files),
      ...unos.map(
        ({ name }) =>
          `${name} is read as a file from Uno's profiler, which keeps only a part of each stack. Stacks that it cannot tell apart are counted together.`,
      ),
    ];
  }

  /**
   * The analyzer compares a merge with another file by the mean of its sessions.
   * @param {ProfileFile[]} files
   */
  static perSessionWarnings(files) {
    if (files.length < 2 || files.every(({ sessions, isGrowth }) => sessions < 2 || isGrowth))
      return [];
    const counts = files.map(
      ({ name, sessions }) => `${name} has ${countOf(sessions || 1, "session")}`,
    );
    return [`${counts.join(" and ")}, so they are compared by the mean of a session.`];
  }

  /**
   * Why the file's figures may be incomplete or inexact.
   * @param {{isRunning?: boolean}} [app] The recording of a running app has no end yet, which is no fault.
   */
  warnings({ isRunning = false } = {}) {
    const { untrackedBlocks, untrackedBytes } = this.last.counters;
    // A recording has a mark for a late start, and a pprof file a setting that is otherwise 0.
    const start =
      this.snapshots.find(({ label }) => label === RECORDING_START)?.timeMs ??
      (Number(this.settings.startedAfterMs) || undefined);
    return [
      this.cutOff &&
        !isRunning &&
        `${this.name} was cut off, as by a crash. It is read up to snapshot ${this.last.number}, its last whole one.`,
      readOverflow(this) !== undefined &&
        `${this.name} has an overflow of the C stack, and may end there. \`emheap memory\` shows the call stack. Link with a larger -sSTACK_SIZE.`,
      this.notes("unreached").length > 0 &&
        `${this.name} is from a run with a worker that was busy or out of reach, as all are in Firefox. If that worker has an instance of its own, the instance was not judged.`,
      this.isGrowth &&
        `${this.name} holds growth: its live bytes and blocks are those that a session gains in an hour.`,
      this.sampleBytes > 0 &&
        `${this.name} was sampled about every ${this.sampleBytes} bytes, so its figures are estimates.`,
      start !== undefined &&
        `${this.name} began with start(), ${(start / 1000).toFixed(2)} s after the app did. It lacks the blocks from before that.`,
      untrackedBlocks > 0 &&
        `${this.name} lacks ${untrackedBlocks} untracked blocks of ${untrackedBytes} bytes, because the table budget ran out. Link with a larger budget=.`,
      ...symbolWarnings(this.name, this.missingSymbols, this.analyzer.symbols),
      ...this.fromMaps.warnings,
    ].filter((warning) => warning !== false);
  }
}
