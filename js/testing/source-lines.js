// Jest, Vitest and TypeScript loaders run a transformed copy of a file under the file's own name, so
// the lines in a recording are not the user's. The copy carries a source map, which only the engine has.
import { Session } from "node:inspector";
import { SourceMap } from "node:module";
import { fileURLToPath } from "node:url";

// A recording has a frame's column only if it is past this one.
const COLUMNS_SEARCHED = 120;

/** The inline source maps of this thread's scripts, in base64, by the script's path. */
function readInlineMaps() {
  /** @type {Map<string, string>} */
  const maps = new Map();
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url, sourceMapURL = "" } }) => {
    const base64 = /^data:[^,]*;base64,(.*)/.exec(sourceMapURL)?.[1];
    if (base64) maps.set(url.startsWith("file:///") ? fileURLToPath(url) : url, base64);
  });
  // This reports every script before it returns.
  session.post("Debugger.enable");
  session.disconnect();
  return maps;
}

/**
 * Where a frame's line begins in the source.
 * @param {SourceMap} map
 * @param {number} line from 1
 * @param {number} column from 1, or 0 if it is not known
 */
function findOrigin(map, line, column) {
  for (let at = Math.max(column - 1, 0); at <= Math.max(column, COLUMNS_SEARCHED); at++) {
    const entry = map.findEntry(line - 1, at);
    if ("originalSource" in entry && entry.generatedLine === line - 1 && entry.originalSource)
      return entry;
  }
  return undefined;
}

/**
 * Changes script frames to the files and lines that the user wrote.
 * @param {import("../analysis/types.js").Frame[]} frames
 */
export function restoreSourceLines(frames) {
  for (const [path, base64] of readInlineMaps()) {
    const own = frames.filter(({ kind, file, line }) => kind === "script" && file === path && line);
    if (own.length === 0) continue;
    const map = new SourceMap(JSON.parse(Buffer.from(base64, "base64").toString()));
    for (const frame of own) {
      const origin = findOrigin(map, frame.line ?? 0, frame.column ?? 0);
      // Code that the transform added has no line of the user's.
      frame.line = origin && origin.originalLine + 1;
      frame.file = origin?.originalSource ?? path;
      frame.column = undefined;
    }
  }
}
