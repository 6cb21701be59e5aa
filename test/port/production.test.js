import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { instantiate, productionApp } from "../helpers/apps.js";
import { ask, namesOf, saved } from "../helpers/cli.js";
import { test, testVariants } from "../helpers/variants.js";

const KB = 1024;
const MB = 1024 * KB;
const countersOf = (instance) => JSON.parse(instance.emheap.getSnapshotJson());

test("preset=production is silent, has no names, and names a leak with its symbol file", async (t) => {
  const app = await productionApp();
  const warn = t.mock.method(console, "warn");
  const instance = await instantiate(app);
  instance._leak_many(1000, 100 * KB);
  const file = saved("a.pb", instance.emheap.exportSnapshot());
  assert.equal(warn.mock.callCount(), 0);
  assert.equal(countersOf(instance).sampleBytes, 512 * KB);
  assert.ok(!readFileSync(app.wasm).includes("emheap_track"));
  const { stacks } = await ask(["top", file, "--symbols", app.folder]);
  assert.equal(namesOf(stacks[0]), "leak_many;make;malloc");
});

testVariants(
  "preset=production takes at most 2 MB more memory",
  { memory: { test: ["growing"], matrix: ["fixed"] } },
  async ({ memory }) => {
    const flags = memory === "fixed" ? ["-sALLOW_MEMORY_GROWTH=0"] : [];
    const plain = await instantiate(productionApp(null, ...flags));
    const instance = await instantiate(productionApp(undefined, ...flags));
    const extra = instance.HEAPU8.length - plain.HEAPU8.length;
    assert.ok(extra <= (memory === "fixed" ? 2 * MB : 512 * KB), `${extra}`);
    // The samples lie all over the heap, and none is lost.
    const count = memory === "fixed" ? 15 : 1500;
    for (const each of [plain, instance]) each._leak_many(count, MB);
    const counters = countersOf(instance);
    assert.equal(counters.untrackedBlocks, 0);
    assert.ok(counters.sbrkValue - plain._leak(MB / 2) <= 2 * MB);
  },
);

test("a production build's estimates have no bias, over many seeds", async (t) => {
  const SEEDS = 150;
  const app = await productionApp();
  const errors = { liveBytes: [], liveBlocks: [], totalBytes: [] };
  const truth = { liveBytes: 6_000_000, liveBlocks: 402, totalBytes: 26_000_000 };
  const hrtime = t.mock.method(process, "hrtime");
  for (let seed = 1; seed <= SEEDS; seed++) {
    hrtime.mock.mockImplementation(() => [0, seed]);
    const instance = await instantiate(app);
    instance._leak_many(400, 10_000);
    for (let i = 0; i < 200; i++) instance._release(instance._leak(100_000));
    instance._leak_many(2, 1_000_000);
    const counters = countersOf(instance);
    for (const key in errors) errors[key].push(counters[key] / truth[key] - 1);
  }
  for (const [key, list] of Object.entries(errors)) {
    const mean = list.reduce((sum, error) => sum + error) / SEEDS;
    const standardError = Math.hypot(...list) / SEEDS;
    assert.ok(standardError > 0 && standardError < 0.04, `${key}: ${standardError}`);
    assert.ok(Math.abs(mean) < 3 * standardError, `${key}: ${mean}`);
  }
});

testVariants(
  "any other option overrides the preset, in either order",
  { options: { matrix: ["sample=0:symbols=embedded:preset=production:banner=true"] } },
  async ({ options }, t) => {
    const warn = t.mock.method(console, "warn", () => {});
    const instance = await instantiate(productionApp(options));
    instance._leak_many(500_000, 8);
    const { liveBlocks, stacks, untrackedBlocks } = countersOf(instance);
    assert.deepEqual([liveBlocks, stacks, untrackedBlocks], [500_000, "stamped", 0]);
    assert.match(Buffer.from(instance.emheap.exportSnapshot("collapsed")).toString(), /leak_many/);
    assert.match(warn.mock.calls[0].arguments[0], /activated/);
    assert.ok((await instance.emheap.collectHeapDump()).length > 0);
  },
);
