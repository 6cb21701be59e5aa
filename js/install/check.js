// Checks that emheap has its dependencies and its dist/ folder, which a fresh checkout lacks.
//
// Node cannot load the rest of emheap without them, so this file imports nothing else of emheap's,
// and each entry point calls it before a dynamic import of the real code.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = resolve(fileURLToPath(new URL("../..", import.meta.url)));
const require = createRequire(import.meta.url);

/** @type {{version: string, dependencies: Record<string, string>}} */
export const MANIFEST = require("../../package.json");

/** The exit status for bad usage, bad input and an incomplete installation. */
export const BAD_USAGE = 2;

/** @param {string} name of a package */
function isInstalled(name) {
  try {
    return Boolean(require.resolve(name));
  } catch {
    return false;
  }
}

/** @returns {string | undefined} the cause and the fix */
function findProblem() {
  const hasDependencies = Object.keys(MANIFEST.dependencies).every(isInstalled);
  // scripts/build writes the licences last.
  const isBuilt = existsSync(join(ROOT, "dist/licenses.txt"));
  if (hasDependencies && isBuilt) return undefined;
  if (!existsSync(join(ROOT, "scripts/build")))
    return `${ROOT} is incomplete. Install emheap again, and let npm run its scripts.`;
  return hasDependencies
    ? `this checkout has not been built. Run \`npm run prepare\` in ${ROOT}`
    : `this checkout lacks its dependencies. Run \`npm ci\` in ${ROOT}`;
}

/**
 * If emheap cannot run, says what to do in one line and ends the process.
 * @param {() => void} [beforeExit]
 */
export function exitUnlessInstalled(beforeExit) {
  const problem = findProblem();
  if (!problem) return;
  console.error(`emheap: ${problem}`);
  beforeExit?.();
  process.exit(BAD_USAGE);
}
