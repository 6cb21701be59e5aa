// The calls from JavaScript to C, which src/runtime/host/commands.h defines. A command's argument
// and result pass through imports, so that the bridge never calls the app's malloc.
import * as C from "../../dist/definitions.js";
import { decodeText, joinBytes } from "./bytes.js";

/** @type {Record<number, import("./types.js").Settings["stacks"]>} */
const STACK_MODES = {
  [C.EMHEAP_STACKS_ENGINE]: "engine",
  [C.EMHEAP_STACKS_STAMPED]: "stamped",
  [C.EMHEAP_STACKS_VERIFY]: "verify",
};

export const CALLERS = {
  all: C.EMHEAP_CALLERS_ALL,
  auto: C.EMHEAP_CALLERS_AUTO,
  sampled: C.EMHEAP_CALLERS_SAMPLED,
  none: C.EMHEAP_CALLERS_NONE,
};

// The end of a path is enough to tell its format, and always fits the buffer in C.
const PATH_ENDING = 255;

// How long to wait for another thread's export to end.
const BUSY_TIMEOUT_MS = 5000;

// For an upload that must be small. A page that is closing has no time to export all of them first.
const STACKS_AT_FIRST_TRY = 1024;

const NO_MEMORY = "The export failed for lack of memory.";

export const STOPPED =
  "The profiler has stopped, and takes no more snapshots. The app is not affected.";

export class CommandError extends Error {
  /**
   * @param {string} message
   * @param {number} status of include/emheap.h
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

export class Commands {
  /**
   * The commands in progress, innermost first. A listener can start one inside another.
   * @type {{argument: string, sink: import("./types.js").Sink, error?: unknown}[]}
   */
  running = [];
  /** @type {Uint8Array | undefined} */
  snapshotPair;
  /** Whether C must not be called, because the app may have written over its variables. */
  isUnsafe = false;
  /** How many pprof uploads have been exported. */
  changes = 0;

  /** @param {import("./types.js").Host} host */
  constructor(host) {
    this.host = host;
  }

  /** The argument of the command in progress. */
  argument() {
    return this.running[0].argument;
  }

  /**
   * Takes a piece of the result. An exception must not unwind through the C code, so it is kept
   * until the command has returned.
   * @param {Uint8Array} bytes
   */
  takeOutput(bytes) {
    try {
      this.running[0].sink(bytes);
      return 0;
    } catch (error) {
      this.running[0].error = error;
      return 1;
    }
  }

  /**
   * Streams a command's result to `sink`. Returns its status, or undefined until the wasm is loaded.
   * @param {number} command
   * @param {string} argument
   * @param {import("./types.js").Sink} sink
   */
  stream(command, argument, sink) {
    if (this.isUnsafe) return C.EMHEAP_STOPPED;
    /** @type {Commands["running"][0]} */
    const call = { argument, sink };
    this.running.unshift(call);
    try {
      let status = this.host.command(command);
      const deadline = status === C.EMHEAP_BUSY ? Date.now() + BUSY_TIMEOUT_MS : 0;
      while (status === C.EMHEAP_BUSY && Date.now() < deadline) status = this.host.command(command);
      if (call.error) throw call.error;
      if (status === C.EMHEAP_BUSY)
        throw new CommandError("Another thread is still exporting.", status);
      return status;
    } finally {
      this.running.shift();
    }
  }

  /**
   * Returns a command's whole result, and throws if it fails.
   * @param {number} command
   * @param {string | number} [argument]
   */
  run(command, argument) {
    /** @type {Uint8Array[]} */
    const pieces = [];
    const status = this.stream(command, String(argument), (bytes) => pieces.push(bytes.slice()));
    if (status === undefined) throw new Error("There is no profile yet: the wasm is not loaded.");
    if (status === C.EMHEAP_STOPPED) throw new CommandError(STOPPED, C.EMHEAP_WRITE_FAILED);
    const result = joinBytes(pieces);
    if (status !== C.EMHEAP_OK) throw new CommandError(decodeText(result) || NO_MEMORY, status);
    return result;
  }

  /**
   * Returns a result that is a list of uint64_t. The list is empty until the wasm is loaded.
   * @param {number} command
   * @param {string} [argument]
   */
  numbers(command, argument = "") {
    /** @type {number[]} */
    const fields = [];
    this.stream(command, argument, (bytes) => {
      fields.push(...Array.from(new BigUint64Array(bytes.slice().buffer), Number));
    });
    return fields;
  }

  /**
   * @param {string} label
   * @param {boolean} [withGraph]
   */
  mark(label, withGraph) {
    this.run(withGraph ? C.EMHEAP_COMMAND_MARK_WITH_GRAPH : C.EMHEAP_COMMAND_MARK, label);
  }

  /**
   * Returns one snapshot record that stands for the two in `pair`.
   * @param {Uint8Array} pair
   */
  mergeSnapshots(pair) {
    this.snapshotPair = pair;
    const merged = this.run(C.EMHEAP_COMMAND_MERGE_SNAPSHOTS);
    this.snapshotPair = undefined;
    return merged;
  }

  /** The fields of emheap_stats. */
  stats() {
    return this.numbers(C.EMHEAP_COMMAND_STATS);
  }

  /** Where this thread really gets its call stacks, and the id that the instance's threads share. */
  identity() {
    const [mode, instanceId] = this.numbers(C.EMHEAP_COMMAND_IDENTITY);
    return { stacks: STACK_MODES[mode] ?? this.host.settings.stacks, instanceId };
  }

  /**
   * Undefined unless an allocation has just failed on this thread, and this is the first call since.
   * @returns {import("./types.js").FailureFacts | undefined}
   */
  failureReport() {
    const text = decodeText(this.run(C.EMHEAP_COMMAND_FAILURE_REPORT));
    return text ? JSON.parse(text) : undefined;
  }

  /** @param {string} format */
  extensionOf(format) {
    return decodeText(this.run(C.EMHEAP_COMMAND_EXTENSION_OF_FORMAT, format));
  }

  /** @param {string} path */
  formatOf(path) {
    return decodeText(this.run(C.EMHEAP_COMMAND_FORMAT_OF_PATH, path.slice(-PATH_ENDING)));
  }

  /** @param {string} format a known one */
  needsMainThread(format) {
    return this.numbers(C.EMHEAP_COMMAND_NEEDS_MAIN_THREAD, format)[0] === 1;
  }

  /** @param {string} format */
  exportBytes(format) {
    return this.run(C.EMHEAP_COMMAND_EXPORT, format);
  }

  /**
   * Exports at once, and returns what `send` does. Servers add up pprof's alloc_* figures, so those
   * count from the last upload. If `send` rejects before the next export, that one has them too.
   * @template T
   * @param {string} format
   * @param {number} mostBytes A larger pprof file has its smallest stacks added into one.
   * @param {(bytes: Uint8Array<ArrayBuffer>) => Promise<T>} send
   */
  exportForUpload(format, mostBytes, send) {
    if (this.extensionOf(format) !== ".pb") return send(this.exportBytes(format));
    const number = ++this.changes;
    let stacks = mostBytes < Infinity ? STACKS_AT_FIRST_TRY : 0;
    let bytes = this.run(C.EMHEAP_COMMAND_EXPORT_CHANGE, stacks);
    while (bytes.length > mostBytes && stacks > 1) {
      stacks >>= 1;
      this.numbers(C.EMHEAP_COMMAND_UNDO_CHANGE);
      bytes = this.run(C.EMHEAP_COMMAND_EXPORT_CHANGE, stacks);
    }
    return send(bytes).catch((error) => {
      if (number === this.changes) this.numbers(C.EMHEAP_COMMAND_UNDO_CHANGE);
      throw error;
    });
  }

  /**
   * @param {string} format a known one
   * @param {import("./types.js").Sink} sink
   */
  exportTo(format, sink) {
    const status = this.stream(C.EMHEAP_COMMAND_EXPORT, format, sink);
    if (status === C.EMHEAP_STOPPED) throw new CommandError(STOPPED, C.EMHEAP_WRITE_FAILED);
    if (status === C.EMHEAP_WRITE_FAILED) throw new CommandError(NO_MEMORY, status);
  }
}
