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

/** @param {Frame} frame */
export const isLibrary = (frame) =>
  frame.kind === "library" ||
  scripts.has(frame) ||
  (frame.kind !== "allocator" && LIBRARY_FILES.test(frame.file ?? ""));
