// emheap top, with the marks and the filters that other commands share.
import assert from "node:assert/strict";
import { test } from "node:test";
import { saved } from "./recordings/record.js";
import * as editor from "./support/editor.js";
import { ask, emheap } from "./support/emheap.js";
import { assertHas, isNumber } from "./support/expect.js";

const { FRAMES, LEAK, LEAKY_END, METRICS, OPENED } = editor;
const LEAKY = saved("leaky.emheap");

const top = (...flags) => ask(["top", LEAKY, ...flags]);

test("the stacks at the last snapshot, largest first", async () => {
  assertHas(await top(), {
    snapshot: { number: 14, label: "exit", timeMs: isNumber },
    metric: "live-bytes",
    total: LEAKY_END,
    stackCount: 4,
    stacks: ["pages", "undo", "newClipboard", "title"].map((name) => {
      const metrics = editor.METRICS_AT_END[name];
      return { value: metrics.liveBytes, ...metrics, frames: FRAMES[name] };
    }),
    warnings: [],
  });
});

test("--metric", async () => {
  for (const [metric, key] of Object.entries(METRICS)) {
    const largest = Math.max(...Object.values(editor.METRICS_AT_END).map((each) => each[key]));
    assertHas(await top("--metric", metric), {
      metric,
      total: editor.totalAt(14, key),
      stacks: { 0: { value: largest } },
    });
  }
});

test("--at takes a label's last use, its Nth, or a snapshot's number", async () => {
  for (const [mark, number, edits] of [
    ["cycle", 12, 10],
    ["cycle:3", 5, 3],
    ["4", 4, 2],
  ]) {
    assertHas(await top("--at", mark), {
      snapshot: { number, label: "cycle" },
      total: OPENED + edits * LEAK,
    });
  }
});

test("--focus and --ignore match a function or a file", async () => {
  assertHas(await top("--focus", "^(add_page|forget_undo)$"), { total: 2000 + 10 * LEAK });
  assertHas(await top("--focus", "editor\\.c", "--ignore", "open_doc"), { total: 10 * LEAK + 200 });
});

test("--heap and --thread", async () => {
  assertHas(await top("--heap", "malloc"), { total: LEAKY_END });
  assertHas(await top("--heap", "glyphs", "--at", "opened"), { total: 10 * 32 });
  const threads = saved("threads.emheap");
  assertHas(await ask(["top", threads, "--thread", "thread 2"]), {
    stacks: [{ value: 30 * 300, frames: { 3: { name: "thread 2", kind: "thread" } } }],
  });
  assertHas(await ask(["top", threads, "--thread", "main thread", "--focus", "fill"]), {
    total: 10 * 100,
  });
});

test("--limit and --depth", async () => {
  assertHas(await top("--limit", 1), {
    total: LEAKY_END,
    stackCount: 4,
    stacks: [{ value: 2000 }],
  });
  const short = await emheap(["top", LEAKY, "--limit", 1, "--depth", 2]);
  assert.match(short.stdout, /add_page/);
  assert.doesNotMatch(short.stdout, /open_document|forget_undo/);
  const whole = await emheap(["top", LEAKY, "--limit", 0, "--depth", 0]);
  assert.match(whole.stdout, /open_document.*forget_undo.*onEdit.*close_page/s);
});
