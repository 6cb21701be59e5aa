// The table of supported builds in docs/builds.md follows this file and runtime/threads.
import assert from "node:assert/strict";
import { test } from "node:test";
import { AS_MODULE, build } from "../helpers/build.js";
import { runIn } from "../helpers/engines.js";
import { placeOf } from "../helpers/profile.js";

const THROWS = "-DWITH_THROW";
const WASM_EXCEPTIONS = ["-fwasm-exceptions", THROWS, "-lc++abi", "-lunwind"];
const BUILDS = {
  plain: { flags: [], oldest: true },
  Asyncify: { flags: ["-sASYNCIFY", "-DWITH_SLEEP"], oldest: true },
  "Asyncify with assertions": { flags: ["-O0", "-sASYNCIFY", "-DWITH_SLEEP"] },
  JSPI: {
    flags: ["-sJSPI", "-sJSPI_EXPORTS=sleeper", "-DWITH_SLEEP"],
    how: "suspendSeveral",
    newNode: true,
    stacks: "engine",
    notInWebKit: true,
  },
  "-fexceptions": {
    flags: ["-fexceptions", THROWS],
    usesLibcxx: true,
    oldest: true,
    // The program needs only these, and the oldest Emscripten has no other use for this libc++.
    oldestLibraries: ["-lc++abi", "-lexceptions.js"],
  },
  "-fwasm-exceptions, legacy": { flags: WASM_EXCEPTIONS, oldest: true },
  "-fwasm-exceptions, exnref": {
    flags: [...WASM_EXCEPTIONS, "-sWASM_LEGACY_EXCEPTIONS=0"],
    newNode: true,
  },
  SIMD: { flags: ["-msimd128"], oldest: true },
  "tail calls": { flags: ["-mtail-call"], oldest: true },
  "-flto": { flags: ["-O3", "-flto"] },
  MEMORY64: { flags: ["-sMEMORY64"], newNode: true, notInWebKit: true },
  "memory past 2 GB": {
    flags: ["-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=4GB", "-DWITH_LARGE_HEAP"],
    oldest: true,
  },
  EXPORT_ES6: { flags: ["-sEXPORT_ES6"], output: "app.mjs", oldest: true },
  SINGLE_FILE: { flags: ["-sSINGLE_FILE"], oldest: true },
  "--closure 1": { flags: ["-O3", "--closure=1"] },
  WasmFS: { flags: ["-sWASMFS", "-DWITH_FILES"], usesLibcxx: true },
  "a custom instantiateWasm": { flags: [], how: "instantiateWasm", oldest: true },
  "the page's own memory": { flags: ["-sIMPORTED_MEMORY"], how: "ownMemory", oldest: true },
  "a library with no main": {
    flags: ["--no-entry", "-DWITHOUT_MAIN"],
    how: "noMain",
    oldest: true,
  },
  "MAIN_MODULE with dlopen": {
    flags: ["-sMAIN_MODULE=2", "-DWITH_DLOPEN", "-sEXPORTED_FUNCTIONS=_main,_malloc"],
    side: true,
    more: {
      5005: "main;everything;use_feature;side_enter;side_leak;malloc",
      6006: "main;everything;use_feature;side_enter;leak;malloc",
    },
  },
};

function check({ profile, counters }, { how, more = {} }) {
  const root = how === "noMain" ? "everything" : "main;everything";
  assert.equal(profile.stackOf(1001), `${root};leak;malloc`);
  assert.equal(profile.stackOf(2002), `${root};Derived::act();malloc`);
  assert.equal(profile.stackOf(3003), `${root};use_feature;malloc`);
  assert.equal(profile.stackOf(100 * 70), `${root};repeat;even;malloc`);
  assert.equal(profile.stackOf(100 * 90), `${root};repeat;odd;malloc`);
  assert.equal(profile.stackOf(100 * (70 + 11), "total-bytes"), `${root};repeat;even;malloc`);
  if (how === "ownMemory") assert.equal(counters.memoryBytes, 256 * 65536);
  const [fromScript] = [...profile.wholeStacks()].find(([, bytes]) => bytes === 4004);
  const place = placeOf("matrix_driver.js", "the script's line");
  assert.ok(fromScript.endsWith(`fromScript (${place});leak;malloc`), fromScript);
  if (how === "suspendSeveral") assert.equal(profile.stackOf(5005 + 6006), "sleeper;leak;malloc");
  for (const [bytes, stack] of Object.entries(more)) assert.equal(profile.stackOf(+bytes), stack);
}

async function linkIn(mode, settings) {
  const libraries = (settings.oldest && mode.oldestLibraries) || [];
  const flags = ["-O2", ...AS_MODULE, ...mode.flags, ...libraries];
  const libcxx = Boolean(mode.usesLibcxx) && libraries.length === 0;
  if (!libcxx && !flags.includes(THROWS)) flags.push("-fno-rtti");
  if (mode.side) {
    const sideFlags = ["-O1", "-sSIDE_MODULE", "--profiling-funcs"];
    const side = await build("side.c", {
      ...settings,
      flags: sideFlags,
      options: null,
      output: "side.wasm",
    });
    flags.push("--embed-file", `${side.script}@/side.wasm`);
  }
  return build("matrix.cpp", { ...settings, flags, libcxx, output: mode.output });
}

// Each of these would make the newest Emscripten build more system libraries, at about a minute
// each. Debian's package has no Closure Compiler.
const NOT_ON_NEWEST = [
  "Asyncify with assertions",
  "-fexceptions",
  "-flto",
  "MEMORY64",
  "--closure 1",
  "WasmFS",
];

// By Emscripten; "" is the pinned one.
const OPTIONS = { "": ["", "stacks=verify"], oldest: ["stacks=verify"], newest: [""] };

for (const [name, mode] of Object.entries(BUILDS)) {
  const emscriptens = ["", mode.oldest && "oldest", !NOT_ON_NEWEST.includes(name) && "newest"];
  for (const emscripten of emscriptens.filter((which) => typeof which === "string")) {
    const [oldest, newest] = [emscripten === "oldest", emscripten === "newest"];
    for (const options of OPTIONS[emscripten]) {
      const title = [name, emscripten && `the ${emscripten} Emscripten`, options];
      test(title.filter(Boolean).join(", "), async (t) => {
        const app = await linkIn(mode, { oldest, newest, options });
        assert.equal(/emheap: /.test(app.stderr), mode.stacks === "engine", app.stderr);
        const browsers = ["Chromium", "Firefox", ...(mode.notInWebKit ? [] : ["WebKit"])];
        for (const engine of ["Node", ...browsers]) {
          await t.test(engine, { timeout: 120_000 }, async (t) =>
            check(await runIn(t, engine, app, mode), mode),
          );
        }
      });
    }
  }
}
