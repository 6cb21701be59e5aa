// Custom heaps, misuse, sampling, and the formats that show them.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { build, buildAndRun, PROGRAMS, run, succeed } from "./helpers/build.js";
import { pprofTop } from "./helpers/pprof.js";

async function exported(app, name, ...parameters) {
  const file = `${app.folder}/${name}`;
  await succeed(process.execPath, [app.script, ...parameters], { env: { EMHEAP_OUT: file } });
  return file;
}

test("custom heaps are reported apart from malloc's", async () => {
  const app = await build("pools.c");
  const { profile, counters, stdout } = await run(app);
  assert.equal(stdout, "1\n");
  assert.deepEqual(
    [counters.liveBytes, counters.peakBytes, counters.misuses],
    [100_000, 100_000, 0],
  );
  assert.deepEqual([...profile.stacks()], [["main;malloc", 100_000]]);
  assert.equal(profile.file.profiles[6].name, 'nodes "α": live-bytes');
  assert.deepEqual([...profile.stacks("live-bytes", 1)], [['main;take;heap nodes "α"', 75 * 3]]);
  assert.deepEqual([...profile.stacks("peak-bytes", 1).values()], [75 * 3 + 5000]);
  assert.deepEqual([...profile.stacks("temporary-blocks", 1).values()], [1]);
  assert.deepEqual([...profile.stacks("live-blocks", 2)], [["main;take;heap glyphs", 25]]);

  const file = await exported(app, "heap.pb");
  assert.equal((await pprofTop(file)).get("main").all, 100_000);
  assert.equal((await pprofTop(file, "-sample_index=glyphs.inuse_space")).get("take").all, 75);
  assert.equal(readFileSync(await exported(app, "heap.folded"), "utf8"), "main;malloc 100000\n");

  const plain = await build("pools.c", { options: null });
  assert.equal((await succeed(process.execPath, [plain.script, "misuse"])).stdout, "1\n");
});

test("misuse of a custom heap is counted, told once, and changes nothing", async () => {
  const { profile, counters, stderr } = await buildAndRun("pools.c", {}, ["misuse"]);
  assert.equal(counters.misuses, 4);
  assert.equal(stderr.match(/not a live block of that heap/g).length, 1);
  assert.equal(stderr.match(/unknown heap/g).length, 1);
  assert.deepEqual([...profile.stacks("live-bytes", 1).values()], [75 * 3]);
});

test("a double free and a foreign pointer are counted, told once, and change nothing", async () => {
  const { counters, stderr } = await buildAndRun("bad_frees.c", {
    flags: ["-O1", "-sMALLOC=mimalloc"],
  });
  assert.deepEqual([counters.misuses, counters.liveBytes], [2, 1111 + 64 + 2222]);
  assert.equal(stderr.match(/a double free/g).length, 1);
});

test("sampled estimates are near the truth, and say that they are estimates", async () => {
  const flags = ["-O2", "-sINITIAL_MEMORY=64MB"];
  const app = await build("mixed_sizes.c", { flags, options: "sample=4KB" });
  const totals = new Set();
  for (const SEED of ["1", "2", "3"]) {
    const seeded = { env: { SEED }, nodeFlags: ["--require", `${PROGRAMS}/seed.cjs`] };
    const { profile, counters, stderr } = await run(app, [], seeded);
    const near = (value, truth) => assert.ok(Math.abs(value / truth - 1) < 0.06, `${value}`);
    near(profile.under(/mixed/), 32_000_000);
    near(profile.under(/mixed/, "live-blocks"), 1_000_016);
    near(profile.under(/churn/, "total-bytes"), 100_000_000);
    near(profile.under(/churn/, "temporary-blocks"), 1_000_000);
    assert.equal(profile.under(/churn/), 0);
    assert.deepEqual(
      [counters.liveBytes, counters.sampleBytes, counters.misuses],
      [profile.total(), 4096, 0],
    );
    assert.match(stderr, /its figures are estimates/);
    assert.match(profile.file.name, /estimates/);
    totals.add(profile.total());
  }
  assert.equal(totals.size, 3);
  for (const name of ["heap.PerfView.json", "heap.folded"]) {
    assert.match(
      readFileSync(await exported(app, name), "utf8"),
      /\(estimates: .* every 4096 bytes\)/,
    );
  }
  assert.match((await pprofTop(await exported(app, "heap.pb"))).text, /^\(estimates: /m);
});

test("pprof reads all six metrics, and diffs two profiles", async () => {
  const file = await exported(await build("metrics.c"), "heap.pb");
  const expected = {
    inuse_space: { steady: 4000, late: 700 },
    inuse_objects: { steady: 4, late: 1 },
    alloc_space: { early: 5000, brief: 70 },
    alloc_objects: { early: 2, brief: 7 },
    peak_space: { early: 5000, steady: 4000 },
    temporary_objects: { brief: 7, main: 7 },
  };
  for (const [type, rows] of Object.entries(expected)) {
    const top = await pprofTop(file, `-sample_index=${type}`);
    for (const [name, value] of Object.entries(rows)) assert.equal(top.get(name).all, value, type);
  }

  const app = await build("fill.c");
  const before = await exported(app, "before.pb", "100", "30");
  const after = await exported(app, "after.pb", "100", "50");
  assert.equal((await pprofTop(after, `-diff_base=${before}`)).get("malloc").flat, 2000);
  assert.equal((await pprofTop(before, `-diff_base=${after}`)).get("malloc").flat, -2000);
});

test("pprof splits a profile by thread", async () => {
  const flags = ["-O2", "-pthread", "-sPTHREAD_POOL_SIZE=5", "-sEXIT_RUNTIME"];
  const file = await exported(await build("threads.c", { flags }), "heap.pb");
  assert.equal((await pprofTop(file, "-tagfocus=thread=^main")).get("make").all, 777);
  assert.equal((await pprofTop(file, "-tagfocus=thread=^thread")).get("make").all, 3003);
});
