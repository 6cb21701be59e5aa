import { parseStackText } from "./stack-text.js";

const FIREFOX_FRAME_LIMIT = 128;

// The JS frames between the capture and the wasm that asked for it, at most.
const BRIDGE_FRAMES = 8;

/**
 * V8's call sites cost half as much as its text, and need no parsing.
 * @param {NodeJS.CallSite[]} sites
 * @returns {import("./types.js").EngineFrame[]}
 */
function fromCallSites(sites) {
  const frames = [];
  for (const site of sites) {
    if (site.isAsync()) break;
    const index = site.getFunction();
    const isWasm = typeof index === "number";
    frames.push({
      isWasm,
      get name() {
        return site.getFunctionName() ?? (isWasm ? `wasm-function[${index}]` : "");
      },
      file: site.getScriptNameOrSourceURL() ?? "",
      offset: isWasm ? site.getPosition() : 0,
    });
  }
  return frames;
}

/**
 * Sets a property of Error, and returns what undoes that. A frozen Error is left as it is.
 * @param {string} key
 * @param {unknown} value
 */
function overrideOnError(key, value) {
  const had = key in Error;
  const old = Reflect.get(Error, key);
  Reflect.set(Error, key, value);
  return () => (had ? Reflect.set(Error, key, old) : Reflect.deleteProperty(Error, key));
}

/** @param {number} limit */
function askEngine(limit) {
  const restoreLimit = overrideOnError("stackTraceLimit", limit);
  const restoreFormat = overrideOnError(
    "prepareStackTrace",
    (/** @type {Error} */ _, /** @type {NodeJS.CallSite[]} */ sites) => sites,
  );
  try {
    /** @type {unknown} */
    const stack = new Error().stack;
    const allowed = Math.min(limit, Error.stackTraceLimit ?? limit);
    if (Array.isArray(stack)) {
      return { frames: fromCallSites(stack), truncated: stack.length >= allowed };
    }
    const frames = parseStackText(String(stack));
    return { frames, truncated: frames.length >= allowed || frames.length === FIREFOX_FRAME_LIMIT };
  } finally {
    restoreFormat();
    restoreLimit();
  }
}

/** The latest stack from the JS engine, as src/track/js.h reads it. */
export class EngineStack {
  /** @type {import("./types.js").EngineFrame[]} */
  frames = [];

  /** @param {number} limit */
  capture(limit) {
    try {
      const { frames, truncated } = askEngine(limit + BRIDGE_FRAMES);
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
  offsetOf(index) {
    const frame = this.frames[index];
    if (!frame.isWasm) return -1;
    return frame.file === this.frames[0].file ? frame.offset : 0;
  }

  /**
   * Text puts the module's name before each function's. The profiler's own frame shows what it is.
   * @param {number} index
   */
  nameOf(index) {
    const own = this.frames[0].name;
    const prefix = own.slice(0, Math.max(0, own.lastIndexOf("emheap_")));
    const { name } = this.frames[index];
    return name.startsWith(prefix) ? name.slice(prefix.length) : name;
  }
}
