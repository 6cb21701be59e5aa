// Threads and Wasm Workers share one profile. docs/builds.md lists these builds.

import assert from "node:assert/strict";
import { PTHREADS } from "../../helpers/apps.js";
import { AS_MODULE, build, buildAndRun, run, runUnchecked } from "../../helpers/build.js";
import { ask, record } from "../../helpers/cli.js";
import { runIn } from "../../helpers/engines.js";
import { Profile } from "../../helpers/profile.js";
import {
  ALLOCATORS,
  DEFAULT_AND_VERIFY,
  JS_ENGINES,
  matrixTest,
  testVariants,
} from "../../helpers/variants.js";

function checkThreads(profile, blocks, mainRoot) {
  const roots = [1000, 1001, 1002].map(
    (bytes) => /^(thread \d+);produce;make;malloc$/.exec(profile.stackOf(bytes))[1],
  );
  assert.equal(new Set(roots).size, 3);
  assert.match(profile.stackOf(777), mainRoot);
  assert.equal(profile.under(/produce;(malloc|realloc)$/), 0);
  assert.equal(profile.under(/produce;realloc$/, "total-bytes"), 3 * blocks * 48);
  assert.equal(profile.under(/produce;malloc$/, "temporary-blocks"), 3 * blocks);
}

const BUILDS = {
  pthreads: { flags: PTHREADS },
  "pthreads, on the oldest Emscripten": { flags: PTHREADS, oldest: true },
  "pthreads, on the newest Emscripten": { flags: PTHREADS, newest: true },
  "pthreads with assertions and growth": { flags: [...PTHREADS, "-O0", "-sALLOW_MEMORY_GROWTH"] },
  PROXY_TO_PTHREAD: {
    flags: [...PTHREADS, "-sPROXY_TO_PTHREAD"],
    root: /^thread \d+;.*main;make;malloc$/,
  },
};

testVariants(
  "one thread allocates and another frees",
  {
    name: { test: ["pthreads"], matrix: Object.keys(BUILDS).slice(1) },
    options: DEFAULT_AND_VERIFY,
    engine: JS_ENGINES,
  },
  async ({ name, options, engine }, t) => {
    const { flags, oldest, newest, root = /^main thread;main;make;malloc$/ } = BUILDS[name];
    const app = await build("threads.c", {
      flags: [...flags, ...AS_MODULE],
      oldest,
      newest,
      options,
    });
    checkThreads((await runIn(t, engine, app)).profile, 2000, root);
  },
);

testVariants(
  "Wasm Workers share the profile",
  { options: DEFAULT_AND_VERIFY, engine: JS_ENGINES },
  async ({ options, engine }, t) => {
    const flags = ["-O2", "-sWASM_WORKERS", ...AS_MODULE];
    const { profile } = await runIn(t, engine, await build("wasm_workers.c", { flags, options }));
    assert.notEqual(profile.stackOf(1000), profile.stackOf(1001));
    assert.match(profile.stackOf(1001), /^thread \d;work;malloc$/);
    assert.equal(profile.under(/calloc$/), 0);
    assert.equal(profile.under(/;main;calloc$/, "total-bytes"), 2 * 555);
    assert.equal(profile.under(/work;malloc$/, "total-blocks"), 2 * 2001);
  },
);

testVariants(
  "snapshots taken while threads allocate add up",
  { allocator: ALLOCATORS },
  async ({ allocator }) => {
    const flags = [
      ...PTHREADS,
      `-sMALLOC=${allocator}`,
      "-DBLOCKS=200000",
      "-sINITIAL_MEMORY=128MB",
      "-sEXIT_RUNTIME",
    ];
    const { stdout, profile, counters } = await buildAndRun("threads.c", { flags }, ["snapshots"]);
    checkThreads(profile, 200_000, /^main thread;main;make;malloc$/);
    assert.equal(counters.misuses, 0);
    const snapshots = stdout
      .split("---\n")
      .slice(0, -1)
      .map((text) => new Profile(Buffer.from(text)));
    assert.ok(snapshots.length > 1);
    assert.ok(snapshots[0].under(/produce;realloc$/, "total-blocks") < 3 * 200_000);
    for (const snapshot of snapshots) {
      const ofRealloc = (metric) => snapshot.under(/produce;realloc$/, metric);
      assert.equal(ofRealloc("live-bytes"), 48 * ofRealloc("live-blocks"));
      assert.equal(ofRealloc("total-bytes"), 48 * ofRealloc("total-blocks"));
      assert.ok(ofRealloc("total-blocks") > 200_000 / 2);
      assert.ok(ofRealloc("live-blocks") <= 64 + 4);
      assert.ok(snapshot.total("peak-bytes") >= snapshot.total());
    }
  },
);

testVariants(
  "threads go on when the budget has no room for them",
  { options: { test: ["budget=200KB"], matrix: ["budget=0", "budget=80KB"] } },
  async ({ options }) => {
    const flags = [...PTHREADS, "-sEXIT_RUNTIME"];
    const { counters, stderr } = await runUnchecked(await build("threads.c", { flags, options }));
    assert.ok(counters.totalTimesMallocCalled + counters.untrackedBlocks >= 2 * 3 * 2000 + 4);
    assert.match(stderr, /table budget has (run out|no room)/);
  },
);

matrixTest("a worker that is terminated inside the profiler does not hang the others", async () => {
  const app = await build("terminated.c", {
    flags: ["-O1", "-sWASM_WORKERS"],
    options: "stacks=engine",
  });
  const { stdout, profile } = await run(app);
  assert.equal(stdout, "went on\n");
  assert.match(profile.stackOf(777), /main thread;finish;malloc$/);
});

testVariants(
  "threads have the names that the app gave them",
  {
    name: {
      test: ["pthreads"],
      matrix: ["pthreads, on the oldest Emscripten", "pthreads, on the newest Emscripten"],
    },
  },
  async ({ name }) => {
    const { flags, ...settings } = BUILDS[name];
    const app = await build("named_threads.c", {
      ...settings,
      flags: [...flags, "-sEXIT_RUNTIME"],
    });
    for (const out of ["run.emheap", "run.speedscope.json"]) {
      const file = await record(app, [], out);
      const { stacks } = await ask(["top", file]);
      const rootOf = (bytes) => stacks.find(({ value }) => value === bytes).frames.at(-1);
      assert.deepEqual(
        [1001, 1002, 1003, 1004, 1005].map(rootOf),
        ["décodeur", "audio mixer", "loader", "thread 4", "main thread"].map((name) => ({
          name,
          kind: "thread",
        })),
      );
      assert.equal((await ask(["top", file, "--thread", "audio mixer"])).total, 1002);
    }
  },
);
