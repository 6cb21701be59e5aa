// Jest, Vitest and TypeScript loaders run a transformed copy of a file under the file's own name. The
// copy carries a source map, which only the engine has.
import { Session } from "node:inspector";
import { pathOfUrl } from "../bridge/scripts.js";
import { findOnDisk } from "../symbolize/find-scripts.js";

/**
 * Finds those of this thread's scripts that have inline maps, and any others on disk.
 * @param {string[]} files
 * @returns {import("../symbolize/types.js").FindScripts}
 */
export function findInEngine(files) {
  /** @type {{file: string, scriptId: string}[]} */
  const parsed = [];
  /** @type {import("../symbolize/types.js").FoundScript[]} */
  const scripts = [];
  const session = new Session();
  session.connect();
  session.on("Debugger.scriptParsed", ({ params: { url, scriptId, sourceMapURL } }) => {
    // A URL has only forward slashes, and a frame of a CommonJS file has the system's.
    const file = files.find(
      (each) => each === url || each.replaceAll("\\", "/") === pathOfUrl(url),
    );
    if (file && sourceMapURL?.startsWith("data:")) parsed.unshift({ file, scriptId });
  });
  // In its own thread, a session has done all that it is asked before it returns.
  session.post("Debugger.enable");
  for (const { file, scriptId } of parsed) {
    session.post("Debugger.getScriptSource", { scriptId }, (_, result) => {
      scripts.push({ file, code: result?.scriptSource, mapPath: file, isFromEngine: true });
    });
  }
  session.disconnect();
  return (file) => [...scripts.filter((script) => script.file === file), ...findOnDisk(file)];
}
