// emheap diff.
import assert from "node:assert/strict";
import { test } from "node:test";
import { saved } from "./recordings/record.js";
import { FRAMES, LEAK } from "./support/editor.js";
import { ask, emheap } from "./support/emheap.js";
import { assertHas, isNumber, only, stackThrough } from "./support/expect.js";

const LEAKY = saved("leaky.emheap");

const diff = (flags) => ask(["diff", LEAKY, ...flags.split(" ")]);

test("--from alone goes to the last snapshot", async () => {
  const result = await diff("--from opened");
  const [grew, shrank] = [10 * LEAK + 200, 1000 + 100];
  assertHas(result, {
    from: { number: 1, label: "opened", timeMs: isNumber },
    to: { number: 14, label: "exit", timeMs: isNumber },
    metric: "live-bytes",
    net: grew - shrank,
    allocated: 10 * 5000 + grew,
    freed: 10 * 5000 + shrank,
    grew,
    shrank,
    stackCount: 4,
    warnings: [],
  });
  for (const stack of [
    { net: 10 * LEAK, allocated: 10 * LEAK, freed: 0, frames: FRAMES.undo },
    { net: 200, allocated: 200, freed: 0, frames: FRAMES.newClipboard },
    { net: -1000, allocated: 0, freed: 1000, frames: FRAMES.pages },
    { net: -100, allocated: 0, freed: 100, frames: FRAMES.clipboard },
  ]) {
    assertHas(only(result.stacks, { net: stack.net }), stack);
  }
});

test("--to and --metric", async () => {
  assertHas(await diff("--from cycle:1 --to cycle:10 --metric live-blocks"), {
    metric: "live-blocks",
    stacks: [{ net: 9, frames: FRAMES.undo }],
  });
});

test("--alive-at", async () => {
  assertHas(await diff("--from cycle:2 --to cycle:5 --alive-at closed"), {
    from: { number: 4 },
    to: { number: 7 },
    aliveAt: { number: 13, label: "closed", timeMs: isNumber },
    liveBytes: 3 * LEAK,
    liveBlocks: 3,
    stackCount: 1,
    stacks: [{ liveBytes: 3 * LEAK, liveBlocks: 3, frames: FRAMES.undo }],
    warnings: [],
  });
});

test("two files are matched by their functions' names", async () => {
  // The same function, called by the scripts of two stories, makes two stacks.
  const stories = await ask(["diff", saved("clean.emheap"), LEAKY]);
  assertHas(stories, { net: 10 * LEAK });
  assertHas(stackThrough(stories.stacks, "forget_undo"), { net: 10 * LEAK });
  // One story, with lines and without.
  assertHas(await ask(["diff", LEAKY, saved("download.speedscope"), "--from", "cycle:4"]), {
    grew: 6 * LEAK + 200,
    shrank: 1000 + 100,
  });
});

test("the filters, --limit and --depth", async () => {
  assertHas(await diff("--from opened --focus open_document --ignore add_page"), { net: -100 });
  assertHas(await diff("--from opened --heap glyphs"), { net: -4 * 32 });
  const threads = ["diff", saved("threads.emheap"), "--from", "decoded", "--thread", "thread 2"];
  assertHas(await ask(threads), { stacks: [{ net: 30 * 300 }] });
  const { stdout } = await emheap(["diff", LEAKY, "--from", 1, "--limit", 1, "--depth", 2]);
  assert.match(stdout, /forget_undo/);
  assert.doesNotMatch(stdout, /close_page|open_document/);
});
