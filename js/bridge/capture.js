// Asks the JS engine for a stack, and leaves Error as it found it.
import { fileOfEvalOrigin, NO_FRAME, parseStackText } from "./stack-text.js";

const FIREFOX_FRAME_LIMIT = 128;

/** A wasm frame from V8. The getters are slow, and most frames need only some of them. */
class WasmSite {
  isWasm = true;
  isEval = false;
  isAsync = false;
  line = 0;
  column = 0;
  /** @type {string | undefined} */
  knownFile;
  /** @type {number | undefined} */
  knownOffset;

  /**
   * @param {NodeJS.CallSite} site
   * @param {number} index
   */
  constructor(site, index) {
    this.site = site;
    this.index = index;
  }

  get file() {
    this.knownFile ??= this.site.getScriptNameOrSourceURL() ?? "";
    return this.knownFile;
  }

  get offset() {
    this.knownOffset ??= this.site.getPosition();
    return this.knownOffset;
  }

  get name() {
    return this.site.getFunctionName() ?? "";
  }
}

/**
 * A script's site is not kept, because it holds on to the function and its `this`.
 * @param {NodeJS.CallSite} site
 * @returns {import("./types.js").EngineFrame}
 */
function fromScriptSite(site) {
  const origin = site.isEval() ? fileOfEvalOrigin(site.getEvalOrigin() ?? "") : undefined;
  return {
    ...NO_FRAME,
    name: site.getFunctionName() ?? "",
    file: origin ?? site.getScriptNameOrSourceURL() ?? "",
    isEval: origin !== undefined,
    isAsync: site.isAsync(),
    line: site.getLineNumber() ?? 0,
    column: site.getColumnNumber() ?? 0,
  };
}

/**
 * V8's call sites cost half as much as its text, and need no parsing.
 * @param {NodeJS.CallSite[]} sites
 */
function fromCallSites(sites) {
  return sites.map((site) => {
    const index = site.getFunction();
    return typeof index === "number" ? new WasmSite(site, index) : fromScriptSite(site);
  });
}

/**
 * A loop that awaits itself has one more awaiting frame at each turn, which would give each turn a
 * stack of its own. So each awaiting frame is kept once. A stack that reaches one has all of its
 * direct callers, and does not count as truncated.
 * @param {import("./types.js").EngineFrame[]} frames
 * @param {boolean} isAtLimit
 */
function withoutRepeatedAwaits(frames, isAtLimit) {
  const firstAwait = frames.findIndex(({ isAsync }) => isAsync);
  if (firstAwait < 0) return { frames, truncated: isAtLimit };
  const awaits = frames
    .splice(firstAwait)
    .filter(
      (frame, i, all) =>
        !frame.isWasm &&
        all.findIndex(
          ({ line, column, file }) =>
            column === frame.column && line === frame.line && file === frame.file,
        ) === i,
    );
  return { frames: frames.concat(awaits), truncated: false };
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

const keepSites = (/** @type {Error} */ _, /** @type {NodeJS.CallSite[]} */ sites) => sites;

/**
 * @param {number} limit
 * @param {() => unknown} readStack returns `new Error().stack`, and its frame is the innermost. It
 *   may not return the Error: a minifier drops the `new`, and Safari the frame of that tail call.
 * @returns {{frames: import("./types.js").EngineFrame[], truncated: boolean}}
 */
export function captureStack(limit, readStack) {
  const restoreLimit = overrideOnError("stackTraceLimit", limit);
  const restoreFormat = overrideOnError("prepareStackTrace", keepSites);
  try {
    const stack = readStack();
    const allowed = Math.min(limit, Error.stackTraceLimit ?? limit);
    if (Array.isArray(stack)) {
      return withoutRepeatedAwaits(fromCallSites(stack), stack.length >= allowed);
    }
    const frames = parseStackText(String(stack));
    // Safari, which gives no offsets, has no limit of its own.
    const isAtFirefoxLimit =
      frames.length === FIREFOX_FRAME_LIMIT && frames.some(({ offset }) => offset > 0);
    return withoutRepeatedAwaits(frames, frames.length >= allowed || isAtFirefoxLimit);
  } finally {
    restoreFormat();
    restoreLimit();
  }
}
