// The blocks that Emscripten makes for itself are not the app's leak.
import assert from "node:assert/strict";
import { instantiate, runtimePartsApp } from "../helpers/apps.js";
import { ask, saved } from "../helpers/cli.js";
import { test } from "../helpers/variants.js";

/** Runs ten cycles, each marked while the app sleeps, and returns the recording. */
async function recordCycles(act, options = "banner=false") {
  const instance = await instantiate(runtimePartsApp({ options }));
  let bytes;
  for (let cycle = 0; cycle < 10; cycle++) {
    act(instance, cycle);
    const woken = instance.ccall("nap", null, ["number"], [cycle], { async: true });
    instance.emheap.mark("cycle", { heapGraph: true });
    bytes = instance.emheap.exportSnapshot("recording");
    await woken;
  }
  return saved("run.emheap", bytes);
}

test("Asyncify's buffer is not unreachable", async () => {
  const file = await recordCycles(() => {});
  const { totals } = await ask(["retainers", file, "--at", "cycle"]);
  assert.deepEqual(totals.unreachable, { blocks: 0, bytes: 0 });
  // Three pointers, and the default ASYNCIFY_STACK_SIZE.
  assert.deepEqual(totals.possiblyHeldByJavaScript, { blocks: 1, bytes: 12 + 4096 });
});
