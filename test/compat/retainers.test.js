// emheap retainers.
import assert from "node:assert/strict";
import { test } from "node:test";
import { saved } from "./recordings/record.js";
import { CLOSED, FRAMES, LEAK } from "./support/editor.js";
import { ask, emheap } from "./support/emheap.js";
import { assertHas, isNumber, isText, only } from "./support/expect.js";

const LEAKY = saved("leaky.emheap");

test("what holds each block in the last heap graph", async () => {
  const group = (name, blocks, bytes) => ({ name, blocks, bytes, retainedBytes: bytes });
  const held = (name, blocks, size, variable, frames) => ({
    ...group(name, blocks, blocks * size),
    reach: "reachable",
    path: [
      { name: variable, retainedBytes: blocks * size },
      { name, retainedBytes: blocks * size, address: isNumber, size, offset: 0 },
    ],
    frames,
  });
  assertHas(await ask(["retainers", LEAKY]), {
    snapshot: { number: 13, label: "closed", timeMs: isNumber },
    totals: {
      reachable: { blocks: 4, bytes: CLOSED },
      possiblyHeldByJavaScript: { blocks: 0, bytes: 0 },
      unreachable: { blocks: 10, bytes: 10 * LEAK },
    },
    retainers: [
      held("add_page", 2, 1000, /document/, FRAMES.pages),
      held("close_page", 1, 200, /clipboard/, FRAMES.newClipboard),
      held("open_document", 1, 70, /title/, FRAMES.title),
    ],
    unreachable: [
      { ...group("forget_undo", 10, 10 * LEAK), reach: "unreachable", frames: FRAMES.undo },
    ],
    warnings: [],
  });
});

test("embind's handles, and a block that JavaScript allocated", async () => {
  const { totals, retainers } = await ask(["retainers", saved("outside.emheap")]);
  assertHas(totals, { possiblyHeldByJavaScript: { blocks: 1, bytes: 77 } });
  assertHas(only(retainers, { name: "Tile" }), { blocks: 10, retainedBytes: 10 * 64 });
  assertHas(only(retainers, { bytes: 77 }), { name: isText, reach: "possiblyHeldByJavaScript" });
});

test("--at, the filters, --limit and --depth", async () => {
  const flags = ["--at", "opened", "--focus", "add_page", "--heap", "malloc"];
  assertHas(await ask(["retainers", LEAKY, ...flags]), { retainers: [{ blocks: 3, bytes: 3000 }] });
  assertHas(await ask(["retainers", LEAKY, "--ignore", "open_document|undo"]), {
    retainers: [{ bytes: 200 }],
    unreachable: [],
  });
  // A stale pointer may make some of a thread's blocks seem reachable.
  const { totals } = await ask(["retainers", saved("threads.emheap"), "--thread", "thread 1"]);
  assert.equal(totals.reachable.bytes + totals.unreachable.bytes, 20 * 200);
  const { stdout } = await emheap(["retainers", LEAKY, "--limit", 1, "--depth", 2]);
  assert.match(stdout, /add_page/);
  assert.doesNotMatch(stdout, /close_page|open_document/);
});
