// The hooks see each call of malloc's family once, with every allocator.
import assert from "node:assert/strict";
import { build, buildAndRun, run } from "../../helpers/build.js";
import { sum } from "../../helpers/profile.js";
import {
  ALLOCATORS,
  DEFAULT_AND_VERIFY,
  NEWEST_EMSCRIPTEN,
  testVariants,
} from "../../helpers/variants.js";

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

async function checkEveryFunction({ allocator, optimization, options, newest }) {
  const flags = [optimization, `-sMALLOC=${allocator}`, "-sEXPORTED_FUNCTIONS=_main,_malloc"];
  const app = await build("every_function.c", { flags, options, newest });
  const { profile, counters } = await run(app);
  assert.deepEqual(profile.stacks(), EVERY_FUNCTION);
  assert.equal(counters.liveBlocks, 11);

  const freed = await run(app, ["free"]);
  assert.deepEqual(freed.profile.stacks(), new Map());
  assert.equal(freed.counters.totalBytes, sum(EVERY_FUNCTION.values()));
  assert.equal(freed.counters.totalTimesFreeCalled, 11);
}

for (const axes of [
  {
    optimization: { test: ["-O2"], matrix: ["-O0", "-O1", "-O3", "-Oz"] },
    options: DEFAULT_AND_VERIFY,
  },
  { optimization: { test: ["-O2"] }, newest: NEWEST_EMSCRIPTEN },
]) {
  testVariants(
    "each allocation function is seen once",
    { allocator: ALLOCATORS, ...axes },
    checkEveryFunction,
  );
}

testVariants(
  "realloc that moves, stays, fails, of NULL and to 0",
  { allocator: ALLOCATORS, options: DEFAULT_AND_VERIFY },
  async ({ allocator, options }) => {
    const flags = ["-O2", `-sMALLOC=${allocator}`, "-sABORTING_MALLOC=0"];
    const { profile, counters, stdout } = await buildAndRun("reallocs.c", { flags, options });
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
  },
);

testVariants("dlmalloc's bulk_free frees", { options: DEFAULT_AND_VERIFY }, async ({ options }) => {
  const { profile, counters } = await buildAndRun("bulk.c", { options });
  assert.deepEqual(profile.stacks(), new Map([["main;malloc", 400]]));
  assert.equal(counters.totalTimesFreeCalled, 2);
});

testVariants(
  "an app's own malloc is seen when it forwards, and the link says so",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const app = await build(["metrics.c", "own_malloc.c"], { options });
    assert.match(app.stderr, /emheap: the app defines its own malloc/);
    assert.equal((await run(app)).profile.stacks().get("main;late;malloc"), 700);
  },
);
