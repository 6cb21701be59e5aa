// emheap memory. The test of the recordings has its holes, its map and the memory's growth.
import assert from "node:assert/strict";
import { test } from "node:test";
import { saved } from "./recordings/record.js";
import { FRAMES, LEAKY_END, LEAKY_PEAK } from "./support/editor.js";
import { ask, emheap } from "./support/emheap.js";
import {
  assertHas,
  atLeast,
  between,
  isList,
  isNumber,
  isText,
  isTextList,
  KB,
  MB,
  only,
  sum,
  through,
} from "./support/expect.js";

const memory = (story, ...flags) => ask(["memory", saved(`${story}.emheap`), ...flags]);

test("the accounts, and a leak whose blocks are unreachable", async () => {
  const result = await memory("leaky", "--at", "closed");
  assertHas(result, {
    snapshot: { number: 13, label: "closed", timeMs: isNumber },
    verdict: "leak",
    findings: { 0: { kind: "leak" } },
    memoryBytes: sum(Object.values(result.accounts)),
    peakBytes: LEAKY_PEAK,
    accounts: {
      staticData: between(320, 256 * KB),
      stack: 64 * KB,
      liveBlocks: LEAKY_END,
      allocatorOverhead: between(14 * 4, 14 * 16),
      freeInHeap: between(1000, 64 * KB),
      otherSbrk: 8192,
      neverUsed: between(15 * MB, 17 * MB),
      profilerTables: 2 * 16 * MB,
      unexplained: 0,
    },
    survey: { largestFreeBlock: atLeast(1000), holes: isList, map: { cells: isList } },
    memoryGrowths: [],
    heapGrowth: isList,
    pins: isList,
    outside: [],
    warnings: [],
  });
  for (const kind of ["leak", "unreachable"]) {
    assertHas(only(result.findings, { kind }), {
      headline: isText,
      evidence: isTextList,
      stacks: [{ note: isText, frames: FRAMES.undo }],
    });
  }
});

for (const [story, verdict, culprit] of [
  ["fragmented", "fragmentation", "make_survivor"],
  ["high-water", "high-water mark", "load_video"],
  ["out-of-memory", "out-of-memory", "load_video"],
  ["clean", "level", "reserve_scratch"],
  ["interval", "undecided", "load_video"],
]) {
  test(`the verdict "${verdict}"`, async () => {
    assertHas(await memory(story), {
      verdict,
      findings: { 0: { kind: verdict, stacks: { 0: { frames: through(culprit) } } } },
    });
  });
}

test("the figures from outside malloc", async () => {
  const { outside } = await memory("outside", "--at", "cycle:4");
  for (const [kind, name, unit, value] of [
    ["stack", "", "bytes", 4 * 32],
    ["file", "/logs/4.txt", "bytes", 300],
    ["folder", "/logs/", "bytes", 4 * 300],
    ["files", "", "count", 4],
    ["webgl", "textures", "count", 4 * 2],
    ["val", "", "count", 4],
    ["embind", "Tile", "count", 4],
    ["smart", "Sprite", "count", 4],
  ]) {
    assertHas(only(outside, { kind, name }), { title: isText, unit, value });
  }
});

test("the filters, --limit and --depth", async () => {
  const holders = async (...parameters) => (await memory(...parameters)).findings[0].stacks;
  const focused = await holders("clean", "--focus", "_page", "--ignore", "add_page");
  assertHas(focused, [{ frames: through("close_page") }]);
  assertHas(await holders("clean", "--heap", "glyphs"), [{ frames: through("load_font") }]);
  assertHas(await holders("threads", "--thread", "thread 1"), [{ frames: through("decode") }]);
  const { stdout } = await emheap(["memory", saved("clean.emheap"), "--limit", 1, "--depth", 3]);
  assert.match(stdout, /reserve_scratch/);
  assert.doesNotMatch(stdout, /add_page|open_document/);
});
