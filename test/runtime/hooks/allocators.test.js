import assert from "node:assert/strict";
import { test } from "node:test";
import { build, buildAndRun, run } from "../../helpers/build.js";
import { sum } from "../../helpers/profile.js";

const ALLOCATORS = ["dlmalloc", "emmalloc", "mimalloc"];

const EVERY_FUNCTION = new Map([
  ["main;malloc", 1001 + 1009 + 1010],
  ["main;calloc", 1002],
  ["main;realloc", 1003],
  ["main;memalign", 1004],
  ["main;aligned_alloc", 1024],
  ["main;posix_memalign", 1006],
  ["main;valloc", 1007],
  ["main;strdup", 1008],
  ["main;mmap", 70001],
]);

for (const allocator of ALLOCATORS) {
  for (const level of ["-O0", "-O1", "-O2", "-O3", "-Oz"]) {
    test(`each allocation function is seen once: ${allocator} ${level}`, async () => {
      const app = await build("every_function.c", {
        flags: [level, `-sMALLOC=${allocator}`, "-sEXPORTED_FUNCTIONS=_main,_malloc"],
      });
      const { profile, counters } = await run(app);
      assert.equal(counters.stacks, "verify");
      assert.deepEqual(profile.stacks(), EVERY_FUNCTION);
      assert.equal(counters.liveBlocks, 11);

      const freed = await run(app, ["free"]);
      assert.deepEqual(freed.profile.stacks(), new Map());
      assert.equal(freed.counters.totalBytes, sum(EVERY_FUNCTION.values()));
      assert.equal(freed.counters.totalTimesFreeCalled, 11);
    });
  }

  test(`realloc that moves, stays, fails, of NULL and to 0: ${allocator}`, async () => {
    const flags = ["-O2", `-sMALLOC=${allocator}`, "-sABORTING_MALLOC=0"];
    const { profile, counters, stdout } = await buildAndRun("reallocs.c", { flags });
    const zeroIsABlock = allocator === "emmalloc" ? 0 : 1;
    assert.equal(stdout, `1 1 1 ${zeroIsABlock}\n`);
    const expected = [
      ["main;moves;realloc", 500000],
      ["main;stays;realloc", 1990],
      ["main;of_null;realloc", 333],
      ["main;first;malloc", 77],
    ];
    assert.deepEqual(profile.stacks(), new Map(expected));
    assert.equal(counters.totalTimesReallocCalled, 4);
    assert.equal(counters.totalTimesMallocCalled, 4 + 3 + zeroIsABlock);
    assert.equal(counters.totalTimesFreeCalled, 3);
  });
}

test("dlmalloc's bulk_free frees", async () => {
  const { profile, counters } = await buildAndRun("bulk.c");
  assert.deepEqual(profile.stacks(), new Map([["main;malloc", 400]]));
  assert.equal(counters.totalTimesFreeCalled, 2);
});

test("an app's own malloc is seen when it forwards, and the link says so", async () => {
  const app = await build(["metrics.c", "own_malloc.c"]);
  assert.match(app.stderr, /emheap: the app defines its own malloc/);
  assert.equal((await run(app)).profile.stacks().get("main;late;malloc"), 700);
});

test("a double free and a foreign pointer are counted, told once, and change nothing", async () => {
  const { counters, stderr } = await buildAndRun("bad_frees.c", {
    flags: ["-O1", "-sMALLOC=mimalloc"],
  });
  assert.deepEqual([counters.misuses, counters.liveBytes], [2, 1111 + 64 + 2222]);
  assert.equal(stderr.match(/a double free/g).length, 1);
});
