// npm's `prepare` script: turns a checkout into a working package, with no need of make.
//
// npm runs it after `npm ci`, before `npm pack`, in its clone of a git URL, and on every install of a
// project that links to this checkout. In the last case npm installs none of the dependencies, so
// this file may import only Node's own modules.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { ROOT } from "./sources.js";

/** @param {string} folder */
const manifestIn = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** @param {string} command for the shell, which on Windows finds npm's and emcc's batch files */
const succeeds = (command) =>
  spawnSync(command, { cwd: ROOT, shell: true, stdio: "ignore" }).status === 0;

/**
 * The output goes to standard error, because scripts read the tarball's name from `npm pack`.
 * @param {string} command for the shell
 * @param {string} failure the cause and the fix
 */
function run(command, failure) {
  if (spawnSync(command, { cwd: ROOT, shell: true, stdio: ["ignore", 2, 2] }).status === 0) return;
  console.error(`emheap: ${failure}`);
  process.exit(1);
}

function hasPackages() {
  const { dependencies, devDependencies } = manifestIn(ROOT);
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, version]) => {
    const folder = join(ROOT, "node_modules", name);
    return existsSync(folder) && manifestIn(folder).version === version;
  });
}

// --ignore-scripts keeps npm from running this script again. The other flags undo those of the outer
// npm, which passes its own down in the environment.
function installPackages() {
  const flags = "--include=dev --include=optional --no-global --location=project --no-dry-run";
  run(
    `npm ci --ignore-scripts --no-audit --no-fund ${flags}`,
    `its dependencies could not be installed. Run \`npm ci\` in ${ROOT} to see why.`,
  );
}

function provideEmcc() {
  process.env.PATH += delimiter + join(ROOT, ".toolchain/bin");
  if (succeeds("emcc -dumpversion")) return;
  run(
    "bash scripts/setup.sh emcc",
    "building it needs Emscripten, which is not on PATH and could not be installed. Put emcc on PATH, or install emheap from a tarball.",
  );
}

if (!hasPackages()) installPackages();
// Only the Makefile knows what is out of date. Where there is no make, everything is built.
if (!succeeds("make --question tool")) {
  provideEmcc();
  run(
    "node scripts/build/main.js",
    "the build failed, for the reason above. Check that the emcc on PATH is one that README.md names.",
  );
}
