// The imports through which C reads a call stack from the JS engine, one frame at a time.
import * as C from "../../dist/definitions.js";
import { encodeText } from "./bytes.js";
import { captureStack } from "./capture.js";
import { isEmAsm, isGlue } from "./glue.js";
import { pathOfUrl } from "./scripts.js";

// The JS frames between the capture and the wasm that asked for it, at most.
const BRIDGE_FRAMES = 8;

// The functions whose frames are shown although they are glue, with and without their prefix.
const SHOWN_GLUE = new Set(C.EMHEAP_BUFFER_MAKER_NAMES.flatMap((name) => [name, `_${name}`]));

/**
 * A query may hold a user's secrets. A path, which has no scheme, stays whole.
 * @param {string} file
 */
const withoutQuery = (file) => file.replace(/^([\w+.-]{2,}:[^?#]*).*/s, "$1");

const readStack = () => new Error().stack;

/**
 * Call this as an instance is created. Returns a function that names the app's line that did it. That
 * must wait until the script has run, because only then is all of its glue known.
 * @param {import("./types.js").Host} host
 */
export function captureMaker({ isThread, attached }) {
  if (attached) return () => attached.maker;
  const captured = isThread ? [] : captureStack(2 * BRIDGE_FRAMES, readStack).frames;
  return describeMaker.bind(
    undefined,
    captured.filter(({ isWasm }) => !isWasm),
  );
}

/** @param {import("./types.js").EngineFrame[]} frames the bridge's, the runtime's, and the app's */
function describeMaker(frames) {
  const glue = frames.map((frame) => isGlue(frame, new Set()));
  const frame = frames[glue.indexOf(false, glue.indexOf(true))];
  return frame
    ? `made by ${frame.name || "(anonymous)"} (${pathOfUrl(frame.file)}:${frame.line})`
    : `made by loading ${pathOfUrl(frames[0]?.file ?? "a script")}`;
}

/**
 * A module's imports are in its own script. So wasm frames that have called into another script are
 * taken to be another module's. Code with no file, such as embind's invokers, may be this module's.
 * @param {import("./types.js").EngineFrame[]} frames
 * @param {string | undefined} ownScript
 */
function findForeign(frames, ownScript) {
  /** @type {Set<number>} */
  const indices = new Set();
  let isForeign = false;
  for (const [index, { isWasm, file }] of frames.entries()) {
    if (!isWasm) isForeign = file !== "" && file !== ownScript;
    else if (isForeign) indices.add(index);
  }
  return indices;
}

/** The latest captured stack. src/runtime/host/imports.h says what the results mean. */
export class EngineStack {
  /** @type {import("./types.js").EngineFrame[]} */
  frames = [];
  /** What `capture` returned for `frames`. */
  result = 0;
  /**
   * In Safari, the indices of the frames that seem to be another module's.
   * @type {Set<number>}
   */
  foreign = new Set();
  /**
   * The ids that C gave to script frames, by position.
   * @type {Map<string, number>}
   */
  frameIds = new Map();

  /** @param {Pick<import("./types.js").Settings, "libraryNames">} settings */
  constructor(settings) {
    this.libraryNames = new Set(settings.libraryNames);
  }

  /** @param {number} limit */
  capture(limit) {
    try {
      const { frames, truncated } = captureStack(limit + BRIDGE_FRAMES, readStack);
      const first = frames.findIndex((frame) => frame.isWasm);
      this.frames = first < 0 ? [] : frames.slice(first);
      if (this.frames[0]?.offset === 0)
        this.foreign = findForeign(this.frames, frames[first - 1]?.file);
      this.result = this.frames.length * 2 + Number(truncated || first < 0);
    } catch {
      this.result = 1; // The engine's stack is too full to make one more call.
    }
    return this.result;
  }

  /** @param {number} index */
  isShownGlue(index) {
    const frame = this.frames[index];
    return !frame.isWasm && SHOWN_GLUE.has(frame.name) && isGlue(frame, this.libraryNames);
  }

  /**
   * The innermost frame is the profiler's, so its file is this module.
   * @param {number} index
   */
  kindOf(index) {
    const frame = this.frames[index];
    if (!frame.isWasm) {
      // An audio worklet has no TextEncoder to pass a name with.
      if (typeof TextEncoder === "undefined") return C.EMHEAP_FRAME_GLUE;
      if (this.isShownGlue(index)) return C.EMHEAP_FRAME_SHOWN_GLUE;
      return isGlue(frame, this.libraryNames) ? C.EMHEAP_FRAME_GLUE : C.EMHEAP_FRAME_SCRIPT;
    }
    if (frame.offset > 0)
      return frame.file === this.frames[0].file
        ? C.EMHEAP_FRAME_AT_OFFSET
        : C.EMHEAP_FRAME_OTHER_WASM;
    // Safari's files say nothing, so C goes by the name. A streamed module's functions may have none
    // until they are hot.
    const mayBeOwn = frame.index >= 0 && (frame.name !== "" || !this.foreign.has(index));
    return mayBeOwn ? C.EMHEAP_FRAME_IN_FUNCTION : C.EMHEAP_FRAME_OTHER_WASM;
  }

  /**
   * Safari gives a module's name for its file, and Firefox, for a module that has no URL, nothing or
   * the line of script that made it.
   * @param {number} index
   */
  unsureFunctionAt(index) {
    const frame = this.frames[index];
    const isUnsure =
      frame.offset === 0
        ? frame.name !== ""
        : (frame.isEval || !frame.file) && this.frames[0].name !== "";
    return isUnsure ? Math.max(0, frame.index) : 0;
  }

  /** @param {number} index */
  positionOf(index) {
    const { line, column, name, file } = this.frames[index];
    return `${line}:${column}:${name}:${file}`;
  }

  /** @param {number} index */
  valueAt(index) {
    const frame = this.frames[index];
    if (frame.isWasm) return frame.offset || frame.index;
    return this.frameIds.get(this.positionOf(index)) ?? 0;
  }

  /** @param {number} index */
  nameOf(index) {
    const frame = this.frames[index];
    if (this.isShownGlue(index)) return frame.name.replace(/^_/, "");
    if (!frame.isWasm) return isEmAsm(frame) ? "EM_ASM" : frame.name || "(anonymous)";
    // A stack's text puts the module's name before each function's. The profiler's frame shows it.
    const own = this.frames[0].name;
    const prefix = own.slice(0, Math.max(0, own.lastIndexOf("emheap_")));
    const name =
      frame.name.startsWith(prefix) && frame.file === this.frames[0].file
        ? frame.name.slice(prefix.length)
        : frame.name.replace(/^\S+?\.(wasm|so)\./, "");
    return /^(\$func\d+)?$/.test(name) ? `wasm-function[${frame.index}]` : name;
  }

  /** @param {number} index */
  fileOf(index) {
    const { file, isWasm, isEval } = this.frames[index];
    if (isWasm) return file === this.frames[0].file ? "" : withoutQuery(file);
    if (this.isShownGlue(index)) return C.EMHEAP_GLUE_FILE_NAMES[0];
    if (isEval || !file || file.startsWith("data:")) return "<eval>";
    // Puppeteer names an evaluated function after the place that sent it.
    if (file.startsWith("pptr:")) return `<eval at ${file.replace(/^.*%2F|%3A.*/g, "")}>`;
    return /^(file|https?):/.test(file) ? pathOfUrl(file) : withoutQuery(file);
  }
}

/**
 * @param {import("./types.js").Host} host
 * @param {EngineStack} stack
 * @param {import("./scripts.js").Scripts} [scripts]
 */
export function engineStackImports(host, stack, scripts) {
  /** @satisfies {Partial<import("../../dist/definitions.js").Imports>} */
  const imports = {
    capture: (limit) => stack.capture(limit >>> 0),
    frame_kind: (index) => stack.kindOf(index),
    frame_value: (index) => stack.valueAt(index),
    frame_unsure_function: (index) => stack.unsureFunctionAt(index),
    cache_frame_id: (index, id) => {
      stack.frameIds.set(stack.positionOf(index), id);
      scripts?.note(stack.frames[index], stack.nameOf(index), stack.fileOf(index));
    },
    frame_name: (index, to, size) => encodeText(host.view(to, size), stack.nameOf(index)),
    frame_file: (index, to, size) => encodeText(host.view(to, size), stack.fileOf(index)),
    frame_line: (index) => stack.frames[index].line,
    frame_column: (index) => stack.frames[index].column,
  };
  return imports;
}
