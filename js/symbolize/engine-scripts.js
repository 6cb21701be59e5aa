// Some scripts are in no file. Jest, Vitest and TypeScript loaders run a transformed copy of a file
// under the file's own name, and webpack's development builds pass each module to eval. Such a script
// carries its map, which only V8's inspector can give.
import { pathOfUrl } from "../bridge/scripts.js";

/**
 * A session of Node's inspector, of Puppeteer's or of Playwright's.
 * @typedef {object} Inspector
 * @property {(event: "Debugger.scriptParsed", listener: (script: {url: string, scriptId: string, sourceMapURL?: string}) => void) => unknown} on
 * @property {(method: any, parameters?: any) => Promise<any>} send
 */

/**
 * Finds those of the engine's scripts that have inline maps, the newest first.
 * @param {Inspector} inspector
 * @param {string[]} files
 * @returns {Promise<import("./types.js").FindScripts>}
 */
export async function findInEngine(inspector, files) {
  /** @type {{file: string, scriptId: string}[]} */
  const parsed = [];
  inspector.on("Debugger.scriptParsed", ({ url, scriptId, sourceMapURL }) => {
    if (!sourceMapURL?.startsWith("data:")) return;
    // A URL has only forward slashes, and a frame of a CommonJS file has the system's.
    const path = pathOfUrl(url);
    const file = files.find((each) => each === url || each.replaceAll("\\", "/") === path);
    if (file) parsed.unshift({ file, scriptId });
  });
  // This reports every script before it answers. The app must not stop at a `debugger` statement.
  await Promise.all([
    inspector.send("Debugger.enable"),
    inspector.send("Debugger.setSkipAllPauses", { skip: true }),
  ]);
  const scripts = await Promise.all(
    parsed.map(async ({ file, scriptId }) => {
      const answer = await inspector.send("Debugger.getScriptSource", { scriptId }).catch(() => {});
      return { file, code: answer?.scriptSource, mapPath: file, isFromEngine: true };
    }),
  );
  await inspector.send("Debugger.disable");
  return (file) => scripts.filter((script) => script.file === file);
}
