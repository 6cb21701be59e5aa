import assert from "node:assert/strict";
import { test } from "node:test";
import { CACHE, CHURN, LOSE, steady, threadsApp } from "../helpers/apps.js";
import { build } from "../helpers/build.js";
import { ask, assertBadInput, emheap, record, rowsOfStacks } from "../helpers/cli.js";
import { placeOf } from "../helpers/profile.js";

test("top: metrics, marks, filters and lines", async () => {
  const top = async (...flags) =>
    rowsOfStacks(await ask(["top", await steady(), ...flags]), "value");
  assert.deepEqual(await top(), [
    [CACHE, 50_000],
    [LOSE, 160],
  ]);
  for (const mark of ["cycle:3", "3"])
    assert.deepEqual(await top("--at", mark, "--focus", "^lo"), [[LOSE, 48]]);
  assert.deepEqual(await top("--metric", "temporary-blocks", "--at", "cycle"), [[CHURN, 500]]);
  assert.deepEqual(await top("--ignore", "cache"), [[LOSE, 160]]);
  const { stdout } = await emheap(["top", await steady()]);
  assert.match(stdout, /50,000 +100 +99\.7% +malloc/);
  assert.ok(stdout.includes(`one_cycle (${placeOf("cycles.c", "lose(16)")})`));
});

test("top: heaps and threads", async () => {
  const pools = await record(await build("pools.c"));
  assert.equal((await ask(["top", pools])).total, 100_000);
  assert.equal((await ask(["top", pools, "--heap", "glyphs"])).total, 75);
  await assertBadInput(["top", pools, "--heap", "x"], /The heaps are: malloc, nodes "α", glyphs/);
  const threads = await record(await threadsApp());
  assert.equal((await ask(["top", threads, "--focus", "^make$"])).total, 777 + 3003);
  assert.equal(
    (await ask(["top", threads, "--focus", "^make$", "--thread", "main thread"])).total,
    777,
  );
});
