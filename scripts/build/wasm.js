// Builds the C programs that ship as wasm, so that users need no native compiler.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { emcc } from "./emcc.js";
import { DIST, INCLUDE_FLAGS, sourcesOf } from "./sources.js";

const COMPILE = ["-c", "-std=gnu11", "-O2", "-DNDEBUG", "-mbulk-memory", ...INCLUDE_FLAGS];

// -O1 at link skips Binaryen, so these build even where that is of the wrong version.
const LINK = ["-O1", "-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=4GB", "-sDEFAULT_TO_CXX=0"];

const AS_LIBRARY = ["--no-entry", "-sSTANDALONE_WASM", "-sSTACK_SIZE=1MB"];

/**
 * @param {import("./sources.js").Program} program
 * @param {string[]} linkFlags
 * @param {string[]} [compileFlags]
 */
async function buildProgram(program, linkFlags, compileFlags = []) {
  const scratch = mkdtempSync(join(tmpdir(), "emheap-build-"));
  try {
    // Starting emcc takes longer than compiling a small file, so one run takes a whole folder.
    const sources = sourcesOf(program);
    const objects = await Promise.all(
      [...new Set(sources.map(dirname))].map(async (folder) => {
        const output = mkdtempSync(join(scratch, "objects-"));
        const own = sources.filter((path) => dirname(path) === folder);
        await emcc([...COMPILE, ...compileFlags, ...own], output);
        return readdirSync(output).map((name) => join(output, name));
      }),
    );
    await emcc([...objects.flat(), ...LINK, ...linkFlags]);
  } finally {
    rmSync(scratch, { recursive: true });
  }
}

export function buildRewriter() {
  const forNode = ["-sENVIRONMENT=node", "-sNODERAWFS", "-sEXIT_RUNTIME", "--oformat=js"];
  // Each growth of the memory would start a garbage collection.
  const flags = [...forNode, "-sINITIAL_MEMORY=256MB", "-o", join(DIST, "rewriter.cjs")];
  return buildProgram("rewriter", flags);
}

export function buildAnalyzer() {
  return buildProgram("analyzer", [...AS_LIBRARY, "-o", join(DIST, "analyzer.wasm")]);
}

export function buildHookAdder() {
  const flags = [...AS_LIBRARY, "-sINITIAL_HEAP=0", "-o", join(DIST, "hook-adder.wasm")];
  return buildProgram("hook-adder", flags);
}

// Its imports are those of runtime/host/imports.h, which js/attach supplies.
export function buildAttachedRuntime() {
  const imports = ["-sERROR_ON_UNDEFINED_SYMBOLS=0", "-sWARN_ON_UNDEFINED_SYMBOLS=0"];
  const flags = [...AS_LIBRARY, ...imports, "-sINITIAL_HEAP=0", "-Wl,--export=emheap_command"];
  const output = ["-o", join(DIST, "attached-runtime.wasm")];
  return buildProgram("attached-runtime", [...flags, ...output], ["-DEMHEAP_ATTACHED"]);
}
