// The blocks that Emscripten makes for itself are not the app's leak.
import assert from "node:assert/strict";
import { instantiate, runtimePartsApp } from "../helpers/apps.js";
import { ask, rowsOfStacks, saved } from "../helpers/cli.js";
import { test, testVariants } from "../helpers/variants.js";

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

testVariants(
  "buffers that Emscripten replaces, or makes for a few names, are no growth",
  { options: { test: ["banner=false"], matrix: ["banner=false:callers=none"] } },
  async ({ options }) => {
    const file = await recordCycles((instance, cycle) => {
      instance._run_script(100 * cycle);
      instance._set_variable(cycle < 8 ? 0 : 1);
    }, options);
    assert.equal((await ask(["check", file])).checks[0].value, 0);
  },
);

test("a leak through those functions, or through one of the same name, is the app's", async () => {
  const file = await recordCycles((instance, cycle) => {
    instance._set_variable(cycle);
    instance._allocateData(500);
    instance.Asyncify.allocateData();
  });
  const [growth] = (await ask(["check", file], 1)).checks;
  const leaks = new Map(rowsOfStacks(growth, "bytesPerCycle"));
  assert.deepEqual(
    ["malloc", "allocateData;malloc", "set_variable;setenv;malloc"].map((key) => leaks.get(key)),
    [12 + 4096, 500, "V000=value\0".length],
  );
});
