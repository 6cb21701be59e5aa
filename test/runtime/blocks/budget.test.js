import assert from "node:assert/strict";
import { test } from "node:test";
import { build, buildAndRun, run, succeed } from "../../helpers/build.js";

const MB = 2 ** 20;

for (const allocator of ["dlmalloc", "emmalloc", "mimalloc"]) {
  const flags = ["-O2", `-sMALLOC=${allocator}`, "-sINITIAL_MEMORY=32MB", "-sABORTING_MALLOC=0"];

  test(`what fits a fixed heap still fits, and is all tracked: ${allocator}`, async () => {
    const plain = await build("fill.c", { flags, options: null });
    const profiled = await build("fill.c", { flags, options: "" });
    for (const size of [16, 1000, 3 * MB]) {
      const fits = Number((await succeed(process.execPath, [plain.script, `${size}`])).stdout);
      assert.ok(fits > 0);
      const { stdout, counters } = await run(profiled, [size, fits]);
      assert.equal(Number(stdout), fits);
      assert.equal(counters.liveBytes, fits * size);
    }
  });

  test(`the memory counters follow the heap: ${allocator}`, async () => {
    const app = await build("fill.c", { flags: [...flags, "-sSTACK_SIZE=128KB"], options: "" });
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
  });
}

test("a memory that can grow keeps its limit", async () => {
  const flags = ["-O2", "-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=64MB"];
  const { stdout } = await buildAndRun("fill.c", { flags, options: "" }, [MB]);
  assert.ok(["63\n", "64\n"].includes(stdout), stdout);
});

test("tables grow with a memory that can grow", async () => {
  const flags = ["-O2", "-sALLOW_MEMORY_GROWTH"];
  const { counters, stderr } = await buildAndRun("fill.c", { flags, options: "" }, [16, 3_000_000]);
  assert.equal(counters.liveBlocks, 3_000_000);
  assert.match(stderr, /tables take up to 512 MB of the app's memory/);
});

for (const budget of ["0", "4KB", "100kb", "1MiB"]) {
  test(`when budget=${budget} runs out, the app goes on and the profile says so`, async () => {
    const options = `budget=${budget}`;
    const { stdout, stderr, counters, profile } = await buildAndRun(
      "fill.c",
      { options },
      [24, 1e5],
    );
    assert.equal(stdout, "100000\n");
    const missed = counters.untrackedBlocks;
    assert.ok(missed > 0);
    assert.equal(counters.liveBlocks + missed, 100_000);
    assert.equal(profile.total(), counters.liveBlocks * 24);
    assert.ok(counters.profilerMemory <= MB);
    assert.equal(stderr.match(/table budget has run out/g).length, 1);
    assert.deepEqual(profile.file.emheap.untrackedBytes, missed * 24);
    assert.match(
      profile.names[0],
      new RegExp(`${missed} untracked blocks of ${missed * 24} bytes`),
    );
  });
}
