// Tells the JS frames of Emscripten's runtime (its glue) from the app's. Neither the file nor the
// name can: a bundler puts both in one file, and a minifier renames them. So the link flag puts a
// statement at each boundary of the runtime's code, which reports its position as it runs.
//
//     --pre-js │ runtime and libraries │ EM_ASM │ EM_JS │ more of the runtime │ --post-js
import { captureStack } from "./capture.js";

/**
 * Each file's boundaries that have run, the last in the file first.
 * @type {Map<string, {line: number, column: number, runtimeFollows: boolean}[]>}
 */
const boundariesByFile = new Map();

/**
 * @param {{line: number, column: number}} a
 * @param {{line: number, column: number}} b
 */
function comparePositions(a, b) {
  return a.line - b.line || a.column - b.column;
}

/**
 * @param {boolean} runtimeFollows
 * @param {() => unknown} readStack stands at the boundary; see captureStack
 */
export function addRuntimeBoundary(runtimeFollows, readStack) {
  const [frame] = captureStack(1, readStack).frames;
  if (!frame) return;
  const others = boundariesByFile
    .get(frame.file)
    ?.filter((boundary) => comparePositions(boundary, frame) !== 0);
  const boundaries = [
    ...(others ?? []),
    { line: frame.line, column: frame.column, runtimeFollows },
  ];
  boundariesByFile.set(frame.file, boundaries.sort(comparePositions).reverse());
}

/** The scripts that hold a profiled module's runtime. */
export const glueFiles = () => boundariesByFile.keys();

/** @param {import("./types.js").EngineFrame} frame */
export function isEmAsm(frame) {
  return boundariesByFile.has(frame.file) && /^\d+$|^ASM_CONSTS\b/.test(frame.name);
}

/**
 * @param {import("./types.js").EngineFrame} frame
 * @param {Set<string>} libraryNames
 */
export function isGlue(frame, libraryNames) {
  if (frame.line === 0 || frame.file.startsWith("node:")) return true;
  const boundaries = boundariesByFile.get(frame.file);
  if (!boundaries) return false;
  if (frame.isEval) return true; // embind's invokers
  if (!boundaries.find((boundary) => comparePositions(boundary, frame) < 0)?.runtimeFollows)
    return false;
  return !isEmAsm(frame) && !libraryNames.has(frame.name.replace(/^.*\./, "").replace(/^_/, ""));
}
