import { captureStack } from "./capture.js";
import { isEmAsm, isGlue } from "./glue.js";

// src/track/js.h has the same list.
const FrameKind = { glue: 0, script: 1, atOffset: 2, inFunction: 3, otherWasm: 4 };

// The JS frames between the capture and the wasm that asked for it, at most.
const BRIDGE_FRAMES = 8;

// Past this column a script is taken to be minified, and its line alone says too little.
const LONGEST_WRITTEN_LINE = 120;

const newError = () => new Error();

/** The latest stack from the JS engine, as src/track/js.h reads it. */
export class EngineStack {
  /** @type {import("./types.js").EngineFrame[]} */
  frames = [];
  /**
   * The numbers that C gave to script frames, by place.
   * @type {Map<string, number>}
   */
  remembered = new Map();

  /** @param {import("./types.js").Settings} settings */
  constructor(settings) {
    this.libraryNames = new Set(settings.libraryNames);
  }

  /** @param {number} limit */
  capture(limit) {
    try {
      const { frames, truncated } = captureStack(limit + BRIDGE_FRAMES, newError);
      const first = frames.findIndex((frame) => frame.isWasm);
      this.frames = first < 0 ? [] : frames.slice(first);
      return this.frames.length * 2 + Number(truncated || first < 0);
    } catch {
      return 1; // The engine's stack is too full to make one more call.
    }
  }

  /**
   * The innermost frame is the profiler's, so its file is this module.
   * @param {number} index
   */
  kindOf(index) {
    const frame = this.frames[index];
    if (!frame.isWasm) {
      // An audio worklet has no TextEncoder to pass a name with.
      const hidden = isGlue(frame, this.libraryNames) || typeof TextEncoder === "undefined";
      return hidden ? FrameKind.glue : FrameKind.script;
    }
    if (frame.file !== this.frames[0].file) return FrameKind.otherWasm;
    if (frame.offset > 0) return FrameKind.atOffset;
    return frame.index >= 0 ? FrameKind.inFunction : FrameKind.otherWasm;
  }

  /** @param {number} index */
  placeOf(index) {
    const { line, column, name, file } = this.frames[index];
    return `${line}:${column}:${name}:${file}`;
  }

  /** @param {number} index */
  valueAt(index) {
    const frame = this.frames[index];
    if (frame.isWasm) return frame.offset || frame.index;
    return this.remembered.get(this.placeOf(index)) ?? 0;
  }

  /**
   * @param {number} index
   * @param {number} value
   */
  remember(index, value) {
    this.remembered.set(this.placeOf(index), value);
  }

  /** @param {number} index */
  nameOf(index) {
    const frame = this.frames[index];
    if (!frame.isWasm) return isEmAsm(frame) ? "EM_ASM" : frame.name || "(anonymous)";
    // Text puts the module's name before each function's. The profiler's own frame shows what it is.
    const own = this.frames[0].name;
    const prefix = own.slice(0, Math.max(0, own.lastIndexOf("emheap_")));
    const name =
      frame.name.startsWith(prefix) && frame.file === this.frames[0].file
        ? frame.name.slice(prefix.length)
        : frame.name.replace(/^\S+?\.(wasm|so)\./, "");
    return /^(\$func\d+)?$/.test(name) ? `wasm-function[${frame.index}]` : name;
  }

  /**
   * Without the page's own origin or a query, which differ from one run to the next.
   * @param {number} index
   */
  fileOf(index) {
    const { file, isWasm, isEval } = this.frames[index];
    if (isWasm) return file === this.frames[0].file ? "" : file;
    if (isEval || !file || file.startsWith("data:")) return "<eval>";
    // Puppeteer names an evaluated function after the place that sent it.
    if (file.startsWith("pptr:")) return `<eval at ${file.replace(/^.*%2F|%3A.*/g, "")}>`;
    if (!/^(file|https?):/.test(file)) return file;
    const origin = file.startsWith("file://") ? "file://" : globalThis.location?.origin;
    const path = file.replace(/[?#].*/, "");
    const short = path.startsWith(`${origin}/`) ? path.slice(origin.length) : path;
    try {
      return decodeURI(short);
    } catch {
      return short;
    }
  }

  /** @param {number} index */
  lineOf(index) {
    return this.frames[index].line;
  }

  /** @param {number} index */
  columnOf(index) {
    const { column } = this.frames[index];
    return column > LONGEST_WRITTEN_LINE ? column : 0;
  }
}
