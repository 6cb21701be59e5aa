// Tells the runtime's own JS frames from the app's. Neither the file nor the name can: a bundler
// puts both in one file, and a minifier renames them. So the link flag puts a statement at each edge
// of the runtime's code, and each reports its position as it runs.
//
//     --pre-js │ runtime and libraries │ EM_JS │ more of the runtime │ --post-js
import { captureStack } from "./capture.js";

/**
 * By file, last first. An edge that has not run yet is still to come.
 * @type {Map<string, {line: number, column: number, runtimeFollows: boolean}[]>}
 */
const edgesByFile = new Map();

/**
 * @param {{line: number, column: number}} a
 * @param {{line: number, column: number}} b
 */
function comparePlaces(a, b) {
  return a.line - b.line || a.column - b.column;
}

/**
 * @param {boolean} runtimeFollows
 * @param {() => Error} makeError a function that stands at the edge
 */
export function markEdge(runtimeFollows, makeError) {
  const [frame] = captureStack(1, makeError).frames;
  if (!frame) return;
  const others = edgesByFile.get(frame.file)?.filter((edge) => comparePlaces(edge, frame) !== 0);
  const edges = [...(others ?? []), { line: frame.line, column: frame.column, runtimeFollows }];
  edgesByFile.set(frame.file, edges.sort(comparePlaces).reverse());
}

/** @param {import("./types.js").EngineFrame} frame */
export function isEmAsm(frame) {
  return edgesByFile.has(frame.file) && /^\d+$|^ASM_CONSTS\b/.test(frame.name);
}

/**
 * @param {import("./types.js").EngineFrame} frame
 * @param {Set<string>} libraryNames
 */
export function isGlue(frame, libraryNames) {
  if (frame.line === 0 || frame.file.startsWith("node:")) return true;
  const edges = edgesByFile.get(frame.file);
  if (!edges) return false;
  if (frame.isEval) return true; // embind's invokers
  if (!edges.find((edge) => comparePlaces(edge, frame) < 0)?.runtimeFollows) return false;
  return !isEmAsm(frame) && !libraryNames.has(frame.name.replace(/^.*\./, "").replace(/^_/, ""));
}
