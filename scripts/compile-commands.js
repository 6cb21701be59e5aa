// Writes compile_commands.json, from which clangd and clang-tidy learn how each C file is compiled.
// Every file is described as it is built for wasm with threads, so that no code is left out. The
// exception is the one that needs a library of the host's.
//
//     node scripts/compile-commands.js FILE...
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { INCLUDE_FLAGS, ROOT } from "./build/sources.js";

/** @param {string} name */
const emConfig = (name) => execFileSync("em-config", [name], { encoding: "utf8" }).trim();

// Where bench/fetch-sources.sh puts the libraries that the benchmark's programs use.
const BENCH_HEADERS = [
  "better-sqlite3/deps/sqlite3",
  "tree-sitter/vendor/tree-sitter/lib/include",
  "usr/include",
].map((folder) => `-isystem${join(ROOT, "build/bench/sources", folder)}`);

// Where scripts/fetch-cpp-libraries.sh puts those of the test programs.
const TEST_HEADERS = ["yaml-cpp/include", "usr/include"].map(
  (folder) => `-isystem${join(ROOT, ".toolchain/cpp-libraries", folder)}`,
);

const HOST_ONLY = "test/unit/json_host.c";

const WASM_FLAGS = [
  "--target=wasm32-unknown-emscripten",
  `--sysroot=${join(emConfig("CACHE"), "sysroot")}`,
  ...["-Xclang", "-iwithsysroot/include/compat"],
  ...["-pthread", "-D__EMSCRIPTEN_SHARED_MEMORY__"],
  `-isystem${join(emConfig("EMSCRIPTEN_ROOT"), "system/lib")}`,
];

/** @param {string} file */
function headersFor(file) {
  if (file.startsWith("bench/")) return BENCH_HEADERS;
  if (file.startsWith("test/programs/") || file.startsWith("examples/")) return TEST_HEADERS;
  return file.startsWith("test/unit/") ? [`-I${join(ROOT, "test/unit")}`] : [];
}

const commands = process.argv.slice(2).map((file) => ({
  directory: ROOT,
  file,
  arguments: [
    "clang",
    ...(file === HOST_ONLY ? [] : WASM_FLAGS),
    ...(file.startsWith("src/runtime/attached/") ? ["-DEMHEAP_ATTACHED"] : []),
    ...INCLUDE_FLAGS,
    ...headersFor(file),
    "-c",
    file,
  ],
}));
writeFileSync(join(ROOT, "compile_commands.json"), `${JSON.stringify(commands, null, 2)}\n`);
