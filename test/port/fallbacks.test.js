// Where the wasm cannot be instrumented, the link goes on with stacks from the JS engine.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { build, newFolder, run } from "../helpers/build.js";
import { portAfter } from "../helpers/port.js";

test("without a step to hook, the build falls back to the JS engine's stacks", async () => {
  const port = portAfter(`
from tools import link
step = link.phase_binaryen
del link.phase_binaryen
def post_link(*arguments, original=link.phase_post_link):
    link.phase_binaryen = step
    return original(*arguments)
link.phase_post_link = post_link`);
  const app = await build(["same_bodies.c", "same_names.c"], {
    flags: ["-O2", port],
    options: null,
  });
  assert.match(app.stderr, /no chance to rewrite the wasm/);
  const { profile } = await run({ ...app, stacks: "engine" });
  assert.equal(profile.stackOf(5001), "main;called_once;copy_that_leaks;malloc");
});

test("a wasm with an unknown instruction is left whole, and profiled by the JS engine", async () => {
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
  const source = `${newFolder()}/constant.c`;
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
  const { profile, stderr } = await run({ ...app, stacks: "engine" });
  assert.match(stderr, /engine stacks\) activated/);
  assert.equal(profile.stackOf(700), "main;late;malloc");
});

test("if wasm-opt's output is unknown to the rewriter, functions still keep their names", async () => {
  // Stands in for a future wasm-opt: with inlining on, it writes a section of a new kind.
  const port = portAfter(`
from tools import building
def run_wasm_opt(*files, original=building.run_wasm_opt, **more):
    original(*files, **more)
    if any(flag.startswith("--no-inline") for flag in more["args"]):
        print("added a section")
        open(files[1], "ab").write(b"\\x3f\\0")
building.run_wasm_opt = run_wasm_opt`);
  const app = await build(["same_bodies.c", "same_names.c"], {
    flags: ["-O2", port],
    options: null,
  });
  assert.match(app.stdout, /added a section/);
  assert.equal((await run(app)).profile.stackOf(5001), "main;called_once;copy_that_leaks;malloc");
});
