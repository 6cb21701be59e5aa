import { decodeText, encodeText, joinBytes } from "./memory.js";

// src/track/commands.c has the same list.
const Command = { stats: 0, formatNamed: 1, formatOfPath: 2, export: 3 };

export const Status = { ok: 0, unknownFormat: -2, writeFailed: -3, busy: -4 };

// The end of a path is enough to tell its format, and always fits the buffer in C.
const PATH_ENDING = 30;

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
      const status = this.host.command(command);
      if (call.error) throw call.error;
      if (status === Status.busy) throw new CommandError("Another export is under way.", status);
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
    if (status !== Status.ok) throw new CommandError(decodeText(result), status);
    return result;
  }

  /** The stack mode, then the fields of emheap_stats. Empty until the wasm is loaded. */
  stats() {
    /** @type {number[]} */
    const fields = [];
    this.run(Command.stats, "", (bytes) => {
      fields.push(...Array.from(new BigUint64Array(bytes.slice().buffer), Number));
    });
    return fields;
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
    this.run(Command.export, format, sink);
  }
}
