// Which frames are library code. A finding points past them, and printed stacks fold them.

/** @typedef {import("./types.js").Frame} Frame */

/** The toolchain's headers and sources, its ports, and the packages of npm and Cargo. */
const LIBRARY_FILES =
  /(^|[\\/])(node_modules|sysroot|system[\\/](lib|include)|usr[\\/](local[\\/])?include|cache[\\/]ports|\.cargo[\\/]registry)[\\/]|^<emscripten>$/;

/** @type {WeakSet<Frame>} */
const scripts = new WeakSet();

/**
 * For a frame that the user has called library code. JavaScript keeps its kind, which says what
 * language it is.
 * @param {Frame} frame
 */
export function markLibrary(frame) {
  if (frame.kind === "wasm") frame.kind = "library";
  if (frame.kind === "script") scripts.add(frame);
}

/**
 * The frames of the package in a recording of an attached module: its wasm, the code that it has made
 * by eval, and its Emscripten script, wherever that is kept.
 * @param {Frame[]} frames
 * @param {string | undefined} glue the file that has that script
 */
export function framesOfPackage(frames, glue) {
  // A script that no other calls into is a bundle, which has the user's code too.
  const isCalled = frames.some(
    (frame) =>
      frame.kind === "script" &&
      frame.file !== glue &&
      !frame.file?.startsWith("<") &&
      !isLibrary(frame),
  );
  // A module with a main() is the user's program, unless it is called and has no names to blame.
  const names = frames.flatMap(({ kind, name }) => (kind === "wasm" ? name : []));
  const isProgram = names.includes("main") && !(isCalled && names.some(isUnnamed));
  return frames.filter(({ kind, file }) =>
    kind === "wasm"
      ? !isProgram
      : file?.startsWith("<eval in ") || (file === glue && (isCalled || isProgram)),
  );
}

/** @param {Frame} frame */
export const isLibrary = (frame) =>
  frame.kind === "library" ||
  scripts.has(frame) ||
  (frame.kind !== "allocator" && LIBRARY_FILES.test(frame.file ?? ""));

/**
 * Whether this is what engines call a wasm function that has no name.
 * @param {string} name
 */
export const isUnnamed = (name) => name.startsWith("wasm-function[");
