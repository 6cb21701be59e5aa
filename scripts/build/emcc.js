// Runs the emcc on PATH for emheap's own build.
import { execFile } from "node:child_process";
import { promisify } from "node:util";

/**
 * Resolves to what emcc printed on standard output.
 * @param {string[]} parameters
 * @param {string} [cwd]
 */
export async function emcc(parameters, cwd) {
  // An app's flags, which may include emheap's own link flag, are not for this code.
  const { EMCC_CFLAGS: _, ...env } = process.env;
  const shell = process.platform === "win32"; // There emcc is a batch file.
  const all = ["-Wno-version-check", ...parameters].map((text) => (shell ? `"${text}"` : text));
  const options = { cwd, env, shell, maxBuffer: 2 ** 28 };
  return (await promisify(execFile)("emcc", all, options)).stdout;
}
