// Modules with the instructions of recent wasm proposals are stamped. Binaryen assembles them.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { build, newFolder, succeed } from "../helpers/build.js";
import { portAfter } from "../helpers/port.js";
import { Profile } from "../helpers/profile.js";

/** Links new_opcodes.c, with these definitions in place of its function `replaced`. */
async function linkWith(definitions, features, options = "") {
  const port = portAfter(`
import re, subprocess
from tools import building, link
def binaryen(*arguments, original=link.phase_binaryen):
    original(*arguments)
    wasm, tools = arguments[-1], building.get_binaryen_bin()
    text = subprocess.check_output([tools + "/wasm-dis", wasm], text=True)
    definitions = ${JSON.stringify(definitions)}
    text, count = re.subn(r"^ \\(func \\$replaced .*?^ \\)", definitions, text, flags=re.M | re.S)
    assert count == 1
    flags = [*building.get_binaryen_feature_flags(), *${JSON.stringify(features)}]
    subprocess.run([tools + "/wasm-as", "-", "-g", "-o", wasm, *flags], input=text.encode(), check=True)
link.phase_binaryen = binaryen`);
  const flags = ["-O1", port + options];
  const app = await build("new_opcodes.c", { flags, options: null, newest: true });
  assert.doesNotMatch(app.stderr, /emheap:/);
  return app;
}

async function stacksOf(app, nodeFlags = []) {
  const EMHEAP_OUT = `${newFolder()}/heap.speedscope.json`;
  const { stderr } = await succeed("node-new", [...nodeFlags, app.script], { env: { EMHEAP_OUT } });
  assert.match(stderr, /(stamped|verify) stacks\) activated/);
  const profile = new Profile(readFileSync(EMHEAP_OUT));
  return profile.stacks();
}

const AFTERWARDS = ["main;leak;malloc", 77];

const GC = `
(rec
  (type $box (sub (struct (field $size (mut i32)) (field i8) (field (ref null $row)))))
  (type $row (array (mut i16))))
(rec
  (type $takes_box (sub (func (param (ref $box)))))
  (type $takes_any (sub $takes_box (func (param anyref)))))
(elem declare func $unbox $by_tail_call)
(func $unbox (type $takes_any) (param anyref)
  (call $leak (struct.get $box $size (ref.cast (ref $box) (local.get 0)))))
(func $by_tail_call (type $takes_box) (param (ref $box))
  (return_call_ref $takes_box (local.get 0) (ref.func $unbox)))
(func $replaced (param i32) (local $box (ref $box))
  (local.set $box
    (block $cast (result (ref $box))
      (br_on_cast $cast anyref (ref $box)
        (struct.new $box (local.get 0) (i32.const 1) (array.new_fixed $row 1 (i32.const 2))))
      (unreachable)))
  (call_ref $takes_box (local.get $box) (ref.func $unbox))
  (struct.set $box $size (local.get $box) (i32.const 200))
  (call_ref $takes_box (local.get $box) (ref.func $by_tail_call))
  (call $leak (i32.add (i32.const 30) (ref.test (ref $row) (struct.get $box 2 (local.get $box))))))`;

for (const options of ["", ":stacks=verify"]) {
  test(`GC types, casts and calls by reference${options}`, async () => {
    const app = await linkWith(GC, ["--enable-gc", "--enable-tail-call"], options);
    const expected = [
      ["main;replaced;unbox;leak;malloc", 1000 + 200],
      ["main;replaced;leak;malloc", 31],
    ];
    assert.deepEqual(await stacksOf(app), new Map([...expected, AFTERWARDS]));
  });
}

// In this and the next, an offset of 16 would read as a call if it were not skipped.
const FP16 = `
(func $replaced (param i32)
  (f32.store_f16 offset=16 (i32.const 16) (f32.convert_i32_s (local.get 0)))
  (call $leak (i32.trunc_f32_s (f16x8.extract_lane 2
    (f16x8.add
      (f16x8.splat (f32.load_f16 offset=16 (i32.const 16)))
      (f16x8.replace_lane 2 (f16x8.splat (f32.const 0)) (f32.const 24)))))))`;

test("fp16", async () => {
  const app = await linkWith(FP16, ["--enable-simd", "--enable-fp16"]);
  assert.deepEqual(
    await stacksOf(app, ["--experimental-wasm-fp16"]),
    new Map([["main;replaced;leak;malloc", 1000 + 24], AFTERWARDS]),
  );
});

const RELAXED_ATOMICS = `
(func $replaced (param i32)
  (i32.atomic.store acqrel offset=16 (i32.const 16) (local.get 0))
  (call $leak (i32.atomic.load acqrel offset=16 (i32.const 16))))`;

test("atomics with an ordering", async () => {
  const app = await linkWith(RELAXED_ATOMICS, ["--enable-threads", "--enable-relaxed-atomics"]);
  // Binaryen announces an ordering with another bit than LLVM and Node do.
  const wasm = readFileSync(app.wasm);
  for (const instruction of ["fe17120110", "fe10120110"])
    wasm[wasm.indexOf(instruction, "hex") + 2] = 0x22;
  writeFileSync(app.wasm, wasm);
  assert.deepEqual(
    await stacksOf(app, ["--experimental-wasm-acquire-release"]),
    new Map([["main;replaced;leak;malloc", 1000], AFTERWARDS]),
  );
});
