// Runs shell lines, for the tests of pipes and redirections.
import { execute, newFolder, OFFLINE } from "./build.js";
import { bundledCli } from "./bundled-cli.js";

/**
 * Runs a line of bash in a new folder, which the result has as `folder`. `emheap` and `node` are
 * commands there, and `variables` are set.
 */
export async function shell(line, variables = {}) {
  const folder = newFolder();
  const prelude = 'set -o pipefail; node() { "$NODE" "$@"; }; emheap() { node "$CLI" "$@"; }';
  const env = { ...OFFLINE, NODE: process.execPath, CLI: await bundledCli(), ...variables };
  return {
    ...(await execute("bash", ["-c", `${prelude}; ${line}`], { cwd: folder, env })),
    folder,
  };
}
