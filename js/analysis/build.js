// Finds the analysis's wasm. The package ships it; a git checkout builds it on first use.
// `node js/analysis/build.js` builds the copy that is shipped.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { InputError } from "./errors.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const SHIPPED = join(ROOT, "dist");
const FOLDERS = ["common", "profile", "export", "read", "analyze", "query", "query/wasm"];

// -O1 at link skips Binaryen, so this builds even where that is of the wrong version.
const COMPILE = ["-std=gnu11", "-O2", "-mbulk-memory", `-I${ROOT}src`, `-I${ROOT}include`];
const LINK = [
  "-O1",
  "--no-entry",
  "-sSTANDALONE_WASM",
  "-sALLOW_MEMORY_GROWTH",
  "-sMAXIMUM_MEMORY=4GB",
  "-sSTACK_SIZE=1MB",
  "-sDEFAULT_TO_CXX=0",
];

/**
 * @param {string[]} parameters
 * @param {string} cwd
 */
function emcc(parameters, cwd) {
  const { EMCC_CFLAGS: _, ...env } = process.env;
  env.PATH = join(ROOT, ".toolchain/bin") + delimiter + env.PATH;
  const shell = process.platform === "win32";
  const all = ["-Wno-version-check", ...parameters].map((text) => (shell ? `"${text}"` : text));
  const { status, error, stderr } = spawnSync("emcc", all, { cwd, env, shell, encoding: "utf8" });
  if (error) {
    throw new InputError(
      "this copy of emheap builds its analysis on first use, and there is no emcc on PATH. Put one there, or install emheap from its npm tarball.",
    );
  }
  if (status !== 0) throw new InputError(`emcc could not build the analysis:\n${stderr}`);
}

/**
 * @param {string[]} sources
 * @param {string} folder
 * @param {string} name
 */
function build(sources, folder, name) {
  console.error("emheap: building the analysis, once");
  const scratch = fs.mkdtempSync(join(folder, "partial-"));
  try {
    emcc(["-c", ...COMPILE, ...sources], scratch);
    emcc([...fs.readdirSync(scratch), ...LINK, "-o", name], scratch);
    fs.renameSync(join(scratch, name), join(folder, name));
  } finally {
    fs.rmSync(scratch, { recursive: true });
  }
  for (const other of folder === SHIPPED ? fs.readdirSync(folder) : []) {
    if (other.startsWith("analysis-") && other !== name)
      fs.rmSync(join(folder, other), { force: true });
  }
}

/** @param {string} folder */
function isWritable(folder) {
  try {
    fs.mkdirSync(folder, { recursive: true });
    fs.accessSync(folder, fs.constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function findAnalysis() {
  const files = FOLDERS.flatMap((folder) =>
    fs
      .readdirSync(join(ROOT, "src", folder))
      .sort()
      .map((name) => join(ROOT, "src", folder, name)),
  ).filter((path) => /\.[ch]$/.test(path));
  const hash = createHash("sha256").update(LINK.join());
  for (const path of [...files, join(ROOT, "include/emheap.h")]) hash.update(fs.readFileSync(path));
  const name = `analysis-${hash.digest("hex").slice(0, 16)}.wasm`;

  const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "emheap");
  let folder = [SHIPPED, cache].find((candidate) => fs.existsSync(join(candidate, name)));
  if (!folder) {
    folder = [SHIPPED, cache].find(isWritable);
    if (!folder)
      throw new InputError(
        `cannot build the analysis: ${cache} is not writable. Set XDG_CACHE_HOME.`,
      );
    build(
      files.filter((path) => path.endsWith(".c")),
      folder,
      name,
    );
  }
  return join(folder, name);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) findAnalysis();
