// `emheap memory`: the memory breakdown, and the verdict on it.
import assert from "node:assert/strict";
import { cyclesApp, PTHREADS } from "../helpers/apps.js";
import { build, newFolder, succeedInNode } from "../helpers/build.js";
import { ask, assertBadInput, emheap, namesOf, record, sql } from "../helpers/cli.js";
import { sum } from "../helpers/profile.js";
import {
  ALLOCATORS,
  DEFAULT_AND_VERIFY,
  NEWEST_EMSCRIPTEN,
  test,
  testVariants,
} from "../helpers/variants.js";

const MB = 2 ** 20;
const FLAGS = ["-O1", "-sALLOW_MEMORY_GROWTH", "-sMAXIMUM_MEMORY=512MB", "-sSTACK_SIZE=128KB"];

const AXES = { allocator: ALLOCATORS, options: DEFAULT_AND_VERIFY };

/** Runs memory_states.c, checks what holds in every state, and returns what `memory` says. */
async function explain({ allocator, options, newest }, state, unexplained = 0) {
  const app = await build("memory_states.c", {
    flags: [...FLAGS, `-sMALLOC=${allocator}`],
    options: [options, "budget=8MB"],
    newest,
  });
  const file = `${newFolder()}/run.emheap`;
  const { stdout, stderr } = await succeedInNode([app.script, state], {
    env: { EMHEAP_OUT: file },
  });
  const [memoryBytes, programBreak] = stdout.split(" ").map(Number);
  const result = await ask(["memory", file]);
  const { accounts } = result;
  assert.equal(sum(Object.values(accounts)), memoryBytes);
  assert.deepEqual(
    [accounts.stack, accounts.profilerTables, accounts.neverUsed, accounts.unexplained],
    [128 * 1024, 8 * MB, memoryBytes - programBreak, unexplained],
  );
  assert.ok(
    accounts.staticData > 380_000 && accounts.staticData < 380_000 + 200 * 1024,
    `${accounts.staticData}`,
  );
  if (app.stacks === "verify") {
    assert.match(stderr, /verify stacks\) activated/);
    assert.deepEqual(await sql(file, "SELECT value FROM counters WHERE name = 'stackMismatches'"), [
      { value: 0 },
    ]);
  }
  return { ...result, file };
}

testVariants("all is freed, and the memory stays large", AXES, async (variant) => {
  const { verdict, findings, accounts, memoryGrowths, heapGrowth, file } = await explain(
    variant,
    "high-water",
  );
  const stack = "main;high_water;load_video;malloc";
  assert.deepEqual(
    [verdict, namesOf(findings[0].stacks[0]), accounts.liveBlocks],
    ["high-water mark", stack, 0],
  );
  assert.ok(accounts.freeInHeap >= 60 * MB && heapGrowth[0].bytes >= 56 * MB);
  assert.equal(heapGrowth[0].largestRequest, MB);
  assert.ok(memoryGrowths.length > 1);
  for (const growth of memoryGrowths)
    assert.deepEqual([namesOf(growth), growth.requestedBytes], [stack, MB]);
  assert.match(
    (await emheap(["memory", file])).stdout,
    /free inside the heap.*high-water mark.*load_video/s,
  );
});

async function checkFragmentation(variant) {
  const { verdict, findings, accounts, survey, pins } = await explain(variant, "fragment");
  assert.deepEqual(
    [verdict, namesOf(findings[0].stacks[0])],
    ["fragmentation", "main;fragment;make_survivor;malloc"],
  );
  assert.equal(accounts.liveBlocks, 10_000 * 1000 + MB);
  assert.ok(
    accounts.allocatorOverhead >= 10_000 * 4 && accounts.allocatorOverhead < 10_000 * 24 + MB / 2,
  );
  // A hole is one freed block. Under mimalloc 3 it can also take in the gap between two pages.
  const sizes = variant.newest ? [1024, 2048] : [512, 1024];
  const holes = survey.holes.filter(({ minSize }) => sizes.includes(minSize));
  assert.ok(sum(holes.map(({ count }) => count)) > 9500, JSON.stringify(survey.holes));
  assert.ok(pins[0].bytes > 9500 * 1000);
  assert.ok(sum(survey.map.cells.map(({ used }) => used)) >= accounts.liveBlocks);
  // Half of such a heap is free, or with that gap 8.5 KB of each 16.
  const freePerUsed = variant.newest ? 8.5 / 7.5 : 1;
  assert.ok(
    survey.map.cells.some(
      ({ used, free }) => used > 0 && Math.abs(used * freePerUsed - free) < used / 10,
    ),
  );
}

for (const axes of [AXES, { allocator: { matrix: ["mimalloc"] }, newest: NEWEST_EMSCRIPTEN }]) {
  testVariants("every other small block is freed", axes, checkFragmentation);
}

testVariants("a second allocator takes memory by sbrk", AXES, async (variant) => {
  const { accounts, file } = await explain(variant, "sbrk");
  assert.deepEqual([accounts.otherSbrk, accounts.liveBlocks], [2 * 65536, 2 * MB]);
  const { total, stacks } = await ask(["top", file, "--heap", "sbrk"]);
  assert.deepEqual(
    [total, namesOf(stacks[0])],
    [accounts.otherSbrk, "main;two_allocators;own_allocator;sbrk;sbrk"],
  );
});

testVariants("what nothing accounts for is shown as unexplained", AXES, (variant) =>
  explain(variant, "behind the back", 4096),
);

testVariants(
  "the accounts add up under threads",
  { allocator: { test: ["dlmalloc"], matrix: ["mimalloc"] } },
  async ({ allocator }) => {
    const flags = [
      ...PTHREADS,
      "-sEXIT_RUNTIME",
      "-sINITIAL_MEMORY=128MB",
      `-sMALLOC=${allocator}`,
    ];
    const { accounts } = await ask(["memory", await record(await build("threads.c", { flags }))]);
    assert.ok(
      accounts.unexplained === 0 && accounts.allocatorOverhead > 0 && accounts.freeInHeap > 0,
      JSON.stringify(accounts),
    );
  },
);

test("a leak, a heap that does not grow, and too little to say", async () => {
  const app = await cyclesApp();
  const verdictOf = async (...parameters) =>
    (await ask(["memory", await record(app, parameters)])).verdict;
  assert.deepEqual(
    [await verdictOf("steady", 5), await verdictOf("clean", 5), await verdictOf("steady", 1)],
    ["leak", "level", "undecided"],
  );
  await assertBadInput(
    ["memory", await record(app, ["clean", 1], "a.speedscope.json")],
    /holds stacks alone/,
  );
});

testVariants(
  "a realloc that moves sets the heap's size, until other blocks use its room",
  { allocator: { test: ["dlmalloc"], matrix: ["emmalloc"] }, options: DEFAULT_AND_VERIFY },
  async (variant) => {
    const { verdict, findings, peakBytes } = await explain(variant, "moving-realloc");
    const [{ evidence, stacks }] = findings;
    assert.deepEqual(
      [verdict, peakBytes, namesOf(stacks[0]), stacks[0].note],
      [
        "moving realloc",
        7 * MB,
        "main;resize;enlarge;realloc",
        "moved 4.00 MB into a block of 6.00 MB",
      ],
    );
    assert.match(evidence[0], /took 11\.0 MB/);
    assert.equal((await explain(variant, "realloc-then-more")).verdict, "undecided");
  },
);
