import { decodeText, encodeText, joinBytes } from "./memory.js";

// src/track/commands.c has the same list.
const Command = {
  stats: 0,
  identity: 1,
  formatNamed: 2,
  formatOfPath: 3,
  export: 4,
  failure: 5,
  mark: 6,
  setInterval: 7,
  setLimit: 8,
  lookAround: 9,
  fetchSpool: 10,
  endRecording: 11,
  merge: 12,
  markWithGraph: 13,
};

// In the order of emheap_stack_mode.
const STACK_MODES = ["engine", "stamped", "verify"];

export const Status = { ok: 0, unknownFormat: -2, writeFailed: -3, busy: -4 };

// The end of a path is enough to tell its format, and always fits the buffer in C.
const PATH_ENDING = 255;

const OTHER_EXPORT_PATIENCE_MS = 5000;

export class CommandError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** Calls into the C code. The argument and the result pass through imports, not through malloc. */
export class Commands {
  /** @param {import("./types.js").Host} host */
  constructor(host) {
    this.host = host;
    /** @type {{argument: string, sink: import("./types.js").Sink, error?: unknown}[]} */
    this.running = [];
  }

  /** @param {Uint8Array} target */
  giveArgument(target) {
    encodeText(target, this.running[0].argument);
  }

  /**
   * An exception must not unwind through the exporter, so it is kept until that has returned.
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
   * @param {number} command
   * @param {string} argument
   * @param {import("./types.js").Sink} sink
   */
  run(command, argument, sink) {
    /** @type {Commands["running"][0]} */
    const call = { argument, sink };
    this.running.unshift(call);
    try {
      let status = this.host.command(command);
      const deadline = status === Status.busy ? Date.now() + OTHER_EXPORT_PATIENCE_MS : 0;
      while (status === Status.busy && Date.now() < deadline) status = this.host.command(command);
      if (call.error) throw call.error;
      if (status === Status.busy)
        throw new CommandError("Another thread is still exporting.", status);
      return status;
    } finally {
      this.running.shift();
    }
  }

  /**
   * @param {number} command
   * @param {string} argument
   */
  ask(command, argument) {
    /** @type {Uint8Array[]} */
    const pieces = [];
    const status = this.run(command, argument, (bytes) => pieces.push(bytes.slice()));
    if (status === undefined) throw new Error("There is no profile yet: the wasm is not loaded.");
    const result = joinBytes(pieces);
    if (status !== Status.ok)
      throw new CommandError(decodeText(result) || "The export failed for lack of memory.", status);
    return result;
  }

  /**
   * Empty until the wasm is loaded.
   * @param {number} command
   */
  numbers(command) {
    /** @type {number[]} */
    const fields = [];
    this.run(command, "", (bytes) => {
      fields.push(...Array.from(new BigUint64Array(bytes.slice().buffer), Number));
    });
    return fields;
  }

  /**
   * For the commands that have no result.
   * @param {keyof typeof Command} name
   * @param {string | number} [argument]
   */
  tell(name, argument = "") {
    this.ask(Command[name], String(argument));
  }

  /** @param {Uint8Array} pair */
  merge(pair) {
    this.pair = pair;
    const merged = this.ask(Command.merge, "");
    this.pair = undefined;
    return merged;
  }

  /** The fields of emheap_stats. */
  stats() {
    return this.numbers(Command.stats);
  }

  identity() {
    const [mode, token] = this.numbers(Command.identity);
    return { stacks: STACK_MODES[mode] ?? this.host.settings.stacks, token };
  }

  /** @returns {Omit<import("../api.js").FailureReport, "aborting"> | undefined} */
  failure() {
    const text = decodeText(this.ask(Command.failure, ""));
    return text ? JSON.parse(text) : undefined;
  }

  /** @param {string} format */
  extensionOf(format) {
    return decodeText(this.ask(Command.formatNamed, String(format)));
  }

  /** @param {string} path */
  formatOf(path) {
    return decodeText(this.ask(Command.formatOfPath, path.slice(-PATH_ENDING)));
  }

  /** @param {string} format */
  exportBytes(format) {
    return this.ask(Command.export, String(format));
  }

  /**
   * @param {string} format a known one
   * @param {import("./types.js").Sink} sink
   */
  exportTo(format, sink) {
    const status = this.run(Command.export, format, sink);
    if (status === Status.writeFailed)
      throw new CommandError("The export failed for lack of memory.", status);
  }
}
