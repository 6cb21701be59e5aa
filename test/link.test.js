// The link flag: what it refuses, where it falls back, and what it leaves intact.
import assert from "node:assert/strict";
import { copyFileSync, cpSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  assertRefused,
  build,
  buildAndRun,
  execute,
  flag,
  link,
  newFolder,
  PROGRAMS,
  ROOT,
  run,
  succeed,
} from "./helpers/build.js";

const REFUSALS = [
  [{ options: "colour=red" }, /unknown option `colour`. The options are stacks, /],
  [{ options: "stacks=fast" }, /`stacks=fast` is not valid. Use stamped, engine or verify/],
  [{ options: "budget=12XB" }, /`budget=12XB` is not valid. Use auto, or a size/],
  [{ options: "budget=-1" }, /`budget=-1` is not valid/],
  [{ options: "budget=100GB" }, /the budget must be under 2048 MB/],
  [{ options: "namespace=a;b" }, /`namespace=a;b` is not valid/],
  [{ options: "hotkey=100%s" }, /`hotkey=100%s` is not valid. Use true or false/],
  [{ flags: ["-fsanitize=address"] }, /AddressSanitizer .* Link without -fsanitize=address/],
  [{ flags: ["-sMALLOC=none"] }, /-sMALLOC=none leaves no allocator/],
  [{ options: "callers=some" }, /Use all, sampled or none/],
  [{ options: "sample=2GB" }, /`sample=2GB` is too large/],
  [{ flags: ["-sSIDE_MODULE"], output: "side.wasm" }, /Put it on the main module's link/],
  [{ output: "app.wasm" }, /needs Emscripten's JavaScript/],
];

for (const [settings, message] of REFUSALS) {
  test(`refused with one message: ${Object.values(settings).join(" ")}`, async () => {
    assertRefused(await link("metrics.c", settings), message);
  });
}

// Runs the port inside the real emcc, after some Python that changes what it finds there.
function portAfter(python) {
  const path = `${newFolder()}/changed.py`;
  const real = JSON.stringify(`${ROOT}emheap.py`);
  writeFileSync(path, `${python}\n__file__ = ${real}\nexec(open(__file__).read())\n`);
  return `--use-port=${path}`;
}

test("an emcc that is too old is refused", async () => {
  const folder = newFolder();
  writeFileSync(`${folder}/emscripten-version.txt`, "3.1.54\n");
  const port = portAfter(
    `from tools import utils\nutils.path_from_root = lambda name: ${JSON.stringify(folder)} + "/" + name`,
  );
  const result = await link("metrics.c", { flags: [port], options: null });
  assertRefused(result, /Emscripten 3.1.54 is too old. Use 3.1.58 or later/);
});

test("without a step to hook, the build falls back to engine stacks", async () => {
  const port = portAfter(`
from tools import link
step = link.phase_binaryen
del link.phase_binaryen
def post_link(*arguments, original=link.phase_post_link):
    link.phase_binaryen = step
    return original(*arguments)
link.phase_post_link = post_link`);
  const app = await build(["twins.c", "twins_other.c"], { flags: ["-O2", port], options: null });
  assert.match(app.stderr, /no chance to rewrite the wasm/);
  const { profile, counters } = await run(app);
  assert.equal(counters.stacks, "engine");
  assert.equal(profile.stackOf(5001), "main;called_once;twin_that_leaks;malloc");
});

test("a wasm with an unknown instruction is left whole, and profiled by the engine", async () => {
  // Stands in for a future Emscripten: one constant becomes an opcode that does not exist yet.
  const port = portAfter(`
from tools import link
import pathlib
def binaryen(*arguments, original=link.phase_binaryen):
    original(*arguments)
    wasm = pathlib.Path(arguments[-1])
    changed = wasm.read_bytes().replace(b"\\x41\\xe7\\xce\\x9d\\x3b", b"\\x01\\x01\\x01\\xfb\\x7f")
    wasm.write_bytes(changed)
    wasm.with_suffix(".before").write_bytes(changed)
link.phase_binaryen = binaryen`);
  const source = `${newFolder()}/marked.c`;
  writeFileSync(
    source,
    '__attribute__((used, export_name("m"))) int m(void) { return 0x7676767; }',
  );
  const app = await build(["metrics.c", source], { flags: ["-O1", port], options: null });
  assert.match(
    app.stderr,
    /left as it is, because it has an instruction that the rewriter does not/,
  );
  const wasm = readFileSync(app.wasm);
  assert.deepEqual(wasm, readFileSync(`${app.folder}/app.before`));

  wasm.set([0x41, 0xe7, 0xce, 0x9d, 0x3b], wasm.indexOf(Buffer.from([1, 1, 1, 0xfb, 0x7f])));
  writeFileSync(app.wasm, wasm);
  const { profile, counters, stderr } = await run(app);
  assert.equal(counters.stacks, "engine");
  assert.match(stderr, /engine stacks\) activated/);
  assert.equal(profile.stackOf(700), "main;late;malloc");
});

test("DWARF is dropped with a notice by stamps, and kept by stacks=engine", async () => {
  const hasDwarf = (app) =>
    WebAssembly.Module.customSections(new WebAssembly.Module(readFileSync(app.wasm)), ".debug_info")
      .length > 0;
  const stamped = await build("metrics.c", { flags: ["-g"] });
  assert.match(stamped.stderr, /DWARF is dropped.*stacks=engine/);
  assert.equal(hasDwarf(stamped), false);
  assert.equal(
    hasDwarf(await build("metrics.c", { flags: ["-g"], options: "stacks=engine" })),
    true,
  );
});

test("the bridge is minified", async () => {
  const script = readFileSync((await build("metrics.c")).script, "utf8");
  assert.match(script, /downloadSnapshot/);
  assert.doesNotMatch(script, /function showBanner/);
});

test("paths with spaces work, for emheap and for the app", async () => {
  const home = newFolder(" my tools");
  for (const name of ["emheap.py", "package.json", "src", "include", "js"]) {
    cpSync(ROOT + name, `${home}/${name}`, { recursive: true });
  }
  const folder = newFolder(" my app");
  copyFileSync(`${PROGRAMS}/metrics.c`, `${folder}/the app.c`);
  const flags = ["-O2", `-I${PROGRAMS}`, `--use-port=${home}/emheap.py:stacks=verify`];
  const settings = { flags, options: null, folder, output: "the app.js", env: { TMPDIR: folder } };
  const { profile, counters } = await buildAndRun(`${folder}/the app.c`, settings);
  assert.equal(counters.stacks, "verify");
  assert.equal(profile.stackOf(700), "main;late;malloc");
});

test("the flag works from EMCC_CFLAGS, with a frozen cache", async () => {
  await build("metrics.c");
  const env = {
    EMCC_CFLAGS: flag("banner=false"),
    EM_FROZEN_CACHE: "1",
    XDG_CACHE_HOME: newFolder(),
  };
  const { profile } = await buildAndRun("metrics.c", { options: null, env });
  assert.equal(profile.stackOf(700), "main;late;malloc");
});

test("CMake takes the flag as the manual says", async () => {
  const folder = newFolder();
  const recipe = /```cmake\n(.*?)```/s.exec(readFileSync(`${ROOT}docs/cmake.md`, "utf8"))[1];
  writeFileSync(
    `${folder}/CMakeLists.txt`,
    `cmake_minimum_required(VERSION 3.13)\nproject(app C)\nadd_executable(app "${PROGRAMS}/header.c")\n${recipe}`,
  );
  await succeed("emcmake", ["cmake", ".", `-DEMHEAP_DIR=${ROOT}`, "-DEMHEAP=ON"], { cwd: folder });
  await succeed("cmake", ["--build", "."], { cwd: folder });
  const { profile, counters } = await run({ folder, script: `${folder}/app.js` });
  assert.equal(counters.stacks, "stamped");
  assert.equal(profile.stackOf(4242), "main;leak;malloc");
});

test("`emheap flag` checks its options, and warns of an old emcc", async () => {
  const cli = (parameters, env) =>
    execute(process.execPath, [`${ROOT}js/cli/main.js`, ...parameters], { env });
  const good = await cli(["flag", "stacks=engine", "budget=64mb"]);
  assert.deepEqual(good, {
    status: 0,
    stdout: `${flag("stacks=engine:budget=64mb")}\n`,
    stderr: "",
  });
  for (const [option, message] of [
    ["colour=red", /unknown option `colour`/],
    ["budget=lots", /`budget=lots` is not valid/],
    ["stacks", /`stacks` is not valid/],
  ]) {
    const result = await cli(["flag", option]);
    assertRefused(result, message);
    assert.equal(result.status, 2);
    // In "$(emheap flag …)" the status is lost, so emcc must refuse what was printed.
    const linked = await link("metrics.c", { flags: [result.stdout.trim()], options: null });
    assert.notEqual(linked.status, 0);
  }
  assert.equal((await cli(["frobnicate"])).status, 2);

  const folder = newFolder();
  const banner = "emcc (Emscripten gcc/clang-like replacement + linker emulating GNU ld) 3.1.6 ()";
  writeFileSync(`${folder}/emcc`, `#!/bin/sh\necho '${banner}'\n`, { mode: 0o755 });
  assert.match((await cli(["flag"], { PATH: folder })).stderr, /3\.1\.6, which is too old/);
});
