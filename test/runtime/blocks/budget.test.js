// The profiler's tables take nothing from the app's heap, and stay within their budget.
import assert from "node:assert/strict";
import {
  assertStackMode,
  build,
  buildAndRun,
  run,
  runUnchecked,
  succeedInNode,
} from "../../helpers/build.js";
import { ALLOCATORS, test, testVariants } from "../../helpers/variants.js";

const MB = 2 ** 20;

const fixedHeap = (allocator) => [
  "-O2",
  `-sMALLOC=${allocator}`,
  "-sINITIAL_MEMORY=32MB",
  "-sABORTING_MALLOC=0",
  "-sSTACK_SIZE=128KB",
];

testVariants(
  "what fits a fixed heap still fits, and is all tracked",
  { allocator: ALLOCATORS },
  async ({ allocator }) => {
    const flags = fixedHeap(allocator);
    const plain = await build("fill.c", { flags, options: null });
    const profiled = await build("fill.c", { flags });
    for (const size of [16, 1000, 3 * MB]) {
      const fits = Number((await succeedInNode([plain.script, `${size}`])).stdout);
      assert.ok(fits > 0);
      const { stdout, counters } = await run(profiled, [size, fits]);
      assert.equal(Number(stdout), fits);
      assert.equal(counters.liveBytes, fits * size);
    }
  },
);

testVariants(
  "the memory counters follow the heap",
  { allocator: ALLOCATORS },
  async ({ allocator }) => {
    const app = await build("fill.c", { flags: fixedHeap(allocator) });
    const none = (await run(app, [1000, 0])).counters;
    const some = (await run(app, [1000, 10_000])).counters;
    const used = none.freeMemory - some.freeMemory;
    assert.ok(used >= 10_000_000 && used < 10_500_000, `${used}`);
    assert.ok(some.totalMemoryUsedByHeap >= 10_000_000);
    assert.ok(some.totalMemoryUsedByHeap < some.sbrkValue && some.sbrkValue <= some.memoryBytes);
    assert.ok(none.freeMemory > 31 * MB && none.freeMemory < 37 * MB);
    assert.equal(some.stackBase - some.stackMax, 128 * 1024);
    assert.ok(some.stackMax < some.stackTopWatermark && some.stackTopWatermark < some.stackBase);
    assert.ok(some.totalStaticMemory > 0 && some.totalStaticMemory < 192 * 1024);
    assert.ok(some.profilerMemory - none.profilerMemory >= 10_000 * 20);
  },
);

test("a memory that can grow keeps its limit", async () => {
  const flags = ["-O2", "-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=64MB"];
  const { stdout } = await buildAndRun("fill.c", { flags }, [MB]);
  assert.ok(["63\n", "64\n"].includes(stdout), stdout);
});

test("tables grow with a memory that can grow", async () => {
  const flags = ["-O2", "-sALLOW_MEMORY_GROWTH"];
  const { counters, stderr } = await buildAndRun("fill.c", { flags }, [16, 3_000_000]);
  assert.equal(counters.liveBlocks, 3_000_000);
  assert.match(stderr, /tables take up to 512 MB of the app's memory/);
});

const BUDGETS = { "budget=0": 0, "budget=4KB": 4096, "budget=100kb": 102_400, "budget=1MiB": MB };

testVariants(
  "when the budget runs out, the app goes on and the profile says so",
  { options: { test: ["budget=0", "budget=1MiB"], matrix: ["budget=4KB", "budget=100kb"] } },
  async ({ options }) => {
    const app = await build("fill.c", { options });
    const { stdout, stderr, counters, profile } = await runUnchecked(app, [24, 1e5]);
    // A budget with no room for the shadow stack gets the JS engine's stacks.
    assertStackMode(counters, options === "budget=1MiB" ? "stamped" : "engine");
    assert.equal(stdout, "100000\n");
    const missed = counters.untrackedBlocks;
    assert.ok(missed > 0);
    assert.equal(counters.liveBlocks + missed, 100_000);
    assert.equal(profile.total(), counters.liveBlocks * 24);
    assert.ok(counters.profilerMemory <= BUDGETS[options], `${counters.profilerMemory}`);
    assert.equal(stderr.match(/table budget has run out/g).length, 1);
    assert.deepEqual(profile.file.emheap.untrackedBytes, missed * 24);
    assert.match(
      profile.names[0],
      new RegExp(`${missed} untracked blocks of ${missed * 24} bytes`),
    );
  },
);
