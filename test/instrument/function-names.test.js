import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { build, buildAndRun, run } from "../helpers/build.js";

for (const [level, toolchain = ""] of [
  ["-O0"],
  ["-O2"],
  ["-O3"],
  ["-Oz"],
  ["-O3 -flto"],
  ["-O3", "-oldest"],
  ["-Oz", "-oldest"],
]) {
  const flags = level.split(" ");
  test(`functions keep their own names: ${level} ${toolchain}`, async () => {
    const { profile } = await buildAndRun(["twins.c", "twins_other.c"], { flags, toolchain });
    const expected = [
      ["main;called_once;twin_that_leaks;malloc", 5001],
      ["main;helper_2;malloc", 33],
      ["main;other_file;helper;calloc", 22],
      ["main;helper;malloc", 11],
    ];
    assert.deepEqual(profile.stacks(), new Map(expected));
    assert.equal(profile.stackOf(4001, "total-bytes"), "main;twin_that_frees;malloc");
  });
}

test("twins that cannot allocate are merged, and keep their own addresses", async () => {
  const app = await build("pure_twins.c", { flags: ["-O2"] });
  const twin = (x) => ((x * 7919) % (x - 1)) + Math.floor(x / 3);
  assert.equal((await run(app)).stdout, `0 ${twin(11)} ${twin(101)} 5\n`);
  assert.equal(readFileSync(app.wasm, "latin1").match(/(first|second)_twin/g).length, 1);
});
