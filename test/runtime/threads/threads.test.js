import assert from "node:assert/strict";
import { test } from "node:test";
import { build, buildAndRun, run } from "../../helpers/build.js";
import { AS_MODULE, inEveryEngine, useBrowsers } from "../../helpers/engines.js";
import { Profile } from "../../helpers/profile.js";

const browsers = useBrowsers();
const PTHREADS = ["-O2", "-pthread", "-sPTHREAD_POOL_SIZE=5"];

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
  "pthreads, on the oldest Emscripten": { flags: PTHREADS, toolchain: "-oldest" },
  "pthreads with assertions and growth": { flags: [...PTHREADS, "-O0", "-sALLOW_MEMORY_GROWTH"] },
  PROXY_TO_PTHREAD: {
    flags: [...PTHREADS, "-sPROXY_TO_PTHREAD"],
    root: /^thread \d+;.*main;make;malloc$/,
  },
};

for (const [name, { flags, toolchain, root }] of Object.entries(BUILDS)) {
  test(`one thread allocates and another frees: ${name}`, async (t) => {
    const app = await build("threads.c", { flags: [...flags, ...AS_MODULE], toolchain });
    await inEveryEngine(t, browsers, app, {}, ({ profile, counters }) => {
      assert.equal(counters.stacks, "verify");
      checkThreads(profile, 2000, root ?? /^main thread;main;make;malloc$/);
    });
  });
}

test("Wasm Workers share the profile", async (t) => {
  const app = await build("wasm_workers.c", { flags: ["-O2", "-sWASM_WORKERS", ...AS_MODULE] });
  await inEveryEngine(t, browsers, app, {}, ({ profile }) => {
    assert.notEqual(profile.stackOf(1000), profile.stackOf(1001));
    assert.match(profile.stackOf(1001), /^thread \d;work;malloc$/);
    assert.equal(profile.under(/calloc$/), 0);
    assert.equal(profile.under(/work;malloc$/, "total-blocks"), 2 * 2001);
  });
});

for (const allocator of ["dlmalloc", "emmalloc", "mimalloc"]) {
  test(`snapshots taken while threads allocate add up: ${allocator}`, async () => {
    const flags = [
      ...PTHREADS,
      `-sMALLOC=${allocator}`,
      "-DBLOCKS=200000",
      "-sINITIAL_MEMORY=128MB",
      "-sEXIT_RUNTIME",
    ];
    const { stdout, profile, counters } = await buildAndRun("threads.c", { flags, options: "" }, [
      "snapshots",
    ]);
    checkThreads(profile, 200_000, /^main thread;main;make;malloc$/);
    assert.equal(counters.misuses, 0);
    const snapshots = stdout
      .split("---\n")
      .slice(0, -1)
      .map((text) => new Profile(Buffer.from(text)));
    assert.ok(snapshots.length > 1);
    for (const snapshot of snapshots) {
      const ofRealloc = (metric) => snapshot.under(/produce;realloc$/, metric);
      assert.equal(ofRealloc("live-bytes"), 48 * ofRealloc("live-blocks"));
      assert.equal(ofRealloc("total-bytes"), 48 * ofRealloc("total-blocks"));
      assert.ok(ofRealloc("live-blocks") <= 64 + 4);
      assert.ok(snapshot.total("peak-bytes") >= snapshot.total());
    }
  });
}

test("threads go on when the budget has no room for them", async () => {
  for (const budget of ["0", "80KB", "200KB"]) {
    const flags = [...PTHREADS, "-sEXIT_RUNTIME"];
    const { counters } = await buildAndRun("threads.c", { flags, options: `budget=${budget}` });
    assert.ok(counters.totalTimesMallocCalled + counters.untrackedBlocks >= 2 * 3 * 2000 + 4);
  }
});

test("a worker that is terminated inside the profiler does not hang the others", async () => {
  const app = await build("terminated.c", {
    flags: ["-O1", "-sWASM_WORKERS"],
    options: "stacks=engine",
  });
  const { stdout, profile } = await run(app);
  assert.equal(stdout, "went on\n");
  assert.match(profile.stackOf(777), /main thread;finish;malloc$/);
});
