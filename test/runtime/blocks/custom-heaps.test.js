// The heaps that an app reports itself, with emheap_heap_alloc and emheap_heap_free.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { build, buildAndRun, run, succeedInNode } from "../../helpers/build.js";
import { record } from "../../helpers/cli.js";
import { pprofTop } from "../../helpers/pprof.js";
import { DEFAULT_AND_VERIFY, testVariants } from "../../helpers/variants.js";

testVariants(
  "custom heaps are reported apart from malloc's",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const app = await build("pools.c", { options });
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

    const file = await record(app, [], "heap.pb");
    assert.equal((await pprofTop(file)).get("main").all, 100_000);
    assert.equal((await pprofTop(file, "-sample_index=glyphs.inuse_space")).get("take").all, 75);
    assert.equal(
      readFileSync(await record(app, [], "heap.folded"), "utf8"),
      "main;malloc 100000\n",
    );

    const plain = await build("pools.c", { options: null });
    assert.equal((await succeedInNode([plain.script, "misuse"])).stdout, "1\n");
  },
);

testVariants(
  "misuse of a custom heap is counted, warned of once, and changes nothing",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const { profile, counters, stderr } = await buildAndRun("pools.c", { options }, ["misuse"]);
    assert.equal(counters.misuses, 4);
    assert.equal(stderr.match(/not a live block of that heap/g).length, 1);
    assert.equal(stderr.match(/Double or invalid free\n +at misuse\n +at main\n/g).length, 1);
    assert.equal(stderr.match(/unknown heap/g).length, 1);
    assert.deepEqual([...profile.stacks("live-bytes", 1).values()], [75 * 3]);
  },
);
