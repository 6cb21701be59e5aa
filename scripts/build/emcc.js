// Runs the Emscripten on PATH for emheap's own build.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

/**
 * Resolves to what the program printed on standard output.
 * @param {"emcc" | "em-config"} program
 * @param {string[]} parameters
 * @param {string} [cwd]
 */
async function run(program, parameters, cwd) {
  // An app's flags, which may include emheap's own link flag, are not for this code.
  const { EMCC_CFLAGS: _, ...env } = process.env;
  const shell = process.platform === "win32"; // There the programs are batch files.
  const quoted = parameters.map((text) => (shell ? `"${text}"` : text));
  const options = { cwd, env, shell, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)(program, quoted, options)).stdout;
}

/**
 * Resolves to what emcc printed on standard output.
 * @param {string[]} parameters
 * @param {string} [cwd]
 */
export const emcc = (parameters, cwd) => run("emcc", ["-Wno-version-check", ...parameters], cwd);

/** The folder that Emscripten is installed in. */
export const emscriptenRoot = async () => (await run("em-config", ["EMSCRIPTEN_ROOT"])).trim();
