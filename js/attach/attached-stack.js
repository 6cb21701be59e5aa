// The engine's stack as an attached module's runtime reads it. That runtime is a module of its own,
// whose frames are left out. The app's wasm frames go by their functions' indexes.
import * as C from "../../dist/definitions.js";
import { baseName } from "../analysis/printed-paths.js";
import { EngineStack } from "../bridge/engine-stack.js";
import { pathOfUrl } from "../bridge/scripts.js";

export class AttachedStack extends EngineStack {
  /**
   * The function indexes of the runtime's hooks.
   * @type {number[]}
   */
  hooks = [];
  /** How many of the innermost frames C has proved to be the app's. */
  verified = 0;

  /** @param {import("./function-names.js").FunctionNames} names */
  constructor(names) {
    super({ libraryNames: [] });
    this.names = names;
  }

  /** @param {number} limit */
  capture(limit) {
    const isTruncated = super.capture(limit) & 1;
    const hook = this.frames.findIndex(({ index }) => this.hooks.includes(index));
    this.frames = hook < 0 ? [] : this.frames.slice(hook + 1);
    this.verified = 1;
    this.result = this.frames.length * 2 + Number(isTruncated || hook < 0);
    return this.result;
  }

  /** @param {number} count */
  verify(count) {
    this.verified = count;
  }

  /**
   * Only V8 gives each module that has no URL a file of its own.
   * @param {number} index
   */
  isOwn(index) {
    const { file } = this.frames[index];
    return index < this.verified || (file === this.frames[0].file && file.startsWith("wasm:"));
  }

  /** @param {number} index */
  kindOf(index) {
    return this.frames[index].isWasm ? C.EMHEAP_FRAME_IN_FUNCTION : super.kindOf(index);
  }

  unsureFunctionAt() {
    return 0;
  }

  /** @param {number} index */
  valueAt(index) {
    return this.frames[index].isWasm ? this.frames[index].index : super.valueAt(index);
  }

  /** @param {number} index */
  nameOf(index) {
    const frame = this.frames[index];
    return frame.isWasm && this.isOwn(index) ? this.names.of(frame.index) : super.nameOf(index);
  }

  /**
   * Code that a package has made by eval, as embind does, is the package's.
   * @param {number} index
   */
  fileOf(index) {
    const { isEval, isWasm, file } = this.frames[index];
    return !isWasm && isEval && file === this.names.origin.loader
      ? `<eval in ${baseName(pathOfUrl(file))}>`
      : super.fileOf(index);
  }
}
