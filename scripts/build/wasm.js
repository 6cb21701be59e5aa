// Builds the two C programs that ship as wasm, so that users need no native compiler.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { emcc } from "./emcc.js";
import { DIST, INCLUDE_FLAGS, sourcesOf } from "./sources.js";

const COMPILE = ["-c", "-std=gnu11", "-O2", "-DNDEBUG", "-mbulk-memory", ...INCLUDE_FLAGS];

// -O1 at link skips Binaryen, so these build even where that is of the wrong version.
const LINK = ["-O1", "-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=4GB", "-sDEFAULT_TO_CXX=0"];

/**
 * @param {"rewriter" | "analyzer"} program
 * @param {string[]} linkFlags
 */
async function buildProgram(program, linkFlags) {
  const scratch = mkdtempSync(join(tmpdir(), "emheap-build-"));
  try {
    // Starting emcc takes longer than compiling a small file, so one run takes a whole folder.
    const sources = sourcesOf(program);
    const objects = await Promise.all(
      [...new Set(sources.map(dirname))].map(async (folder) => {
        const output = mkdtempSync(join(scratch, "objects-"));
        await emcc([...COMPILE, ...sources.filter((path) => dirname(path) === folder)], output);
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
  return buildProgram("rewriter", [...forNode, "-o", join(DIST, "rewriter.cjs")]);
}

export function buildAnalyzer() {
  const asLibrary = ["--no-entry", "-sSTANDALONE_WASM", "-sSTACK_SIZE=1MB"];
  return buildProgram("analyzer", [...asLibrary, "-o", join(DIST, "analyzer.wasm")]);
}
