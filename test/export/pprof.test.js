import assert from "node:assert/strict";
import { test } from "node:test";
import { threadsApp } from "../helpers/apps.js";
import { build } from "../helpers/build.js";
import { record } from "../helpers/cli.js";
import { pprofTop } from "../helpers/pprof.js";

test("pprof reads all six metrics, and diffs two profiles", async () => {
  const file = await record(await build("metrics.c"), [], "heap.pb");
  const expected = {
    inuse_space: { steady: 4000, late: 700 },
    inuse_objects: { steady: 4, late: 1 },
    alloc_space: { early: 5000, brief: 70 },
    alloc_objects: { early: 2, brief: 7 },
    peak_space: { early: 5000, steady: 4000 },
    temporary_objects: { brief: 7, main: 7 },
  };
  for (const [type, values] of Object.entries(expected)) {
    const top = await pprofTop(file, `-sample_index=${type}`);
    for (const [name, value] of Object.entries(values))
      assert.equal(top.get(name).all, value, type);
  }

  const app = await build("fill.c");
  const before = await record(app, [100, 30], "before.pb");
  const after = await record(app, [100, 50], "after.pb");
  assert.equal((await pprofTop(after, `-diff_base=${before}`)).get("malloc").flat, 2000);
  assert.equal((await pprofTop(before, `-diff_base=${after}`)).get("malloc").flat, -2000);
});

test("pprof splits a profile by thread", async () => {
  const file = await record(await threadsApp(), [], "heap.pb");
  assert.equal((await pprofTop(file, "-tagfocus=thread=^main")).get("make").all, 777);
  assert.equal((await pprofTop(file, "-tagfocus=thread=^thread")).get("make").all, 3003);
});
