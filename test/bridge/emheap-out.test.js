// Saving a profile under Node, with EMHEAP_OUT.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync } from "node:fs";
import { build, executeNode, run } from "../helpers/build.js";
import { parseJson } from "../helpers/profile.js";
import { DEFAULT_AND_VERIFY, test, testVariants } from "../helpers/variants.js";

const ENDINGS = ["return", "exit", "abort", "trap", "full"];

testVariants(
  "EMHEAP_OUT is written however the process ends",
  {
    mode: { test: ["-O0 -sEXIT_RUNTIME"], matrix: ["-O0", "-O3 -sABORT_ON_WASM_EXCEPTIONS"] },
    options: DEFAULT_AND_VERIFY,
  },
  async ({ mode, options }) => {
    const flags = mode.split(" ");
    const app = await build("endings.c", { flags, options });
    const plain = await build("endings.c", { flags, options: null });
    for (const ending of ENDINGS) {
      const { status } = await executeNode([plain.script, ending]);
      assert.equal(status === 0, ending === "return");
      const { profile } = await run(app, [ending], { status });
      const held = profile.stacks().get("main;finish;malloc");
      assert.equal(held % 1_000_000, 1234);
      assert.equal(held > 10_000_000, ending === "full");
      const exited = flags.includes("-sEXIT_RUNTIME") && ["return", "exit"].includes(ending);
      assert.equal(profile.under(/at_exit;malloc$/), exited ? 55 : 0);
    }
  },
);

test("EMHEAP_OUT picks the format by extension, and refuses early what cannot work", async () => {
  const app = await build("every_function.c", {
    flags: ["-sEXPORTED_FUNCTIONS=_main,_malloc"],
    options: "banner=false",
  });
  const runWith = (path) =>
    executeNode([app.script], { env: { EMHEAP_OUT: path }, cwd: app.folder });

  assert.deepEqual(await runWith("a b.perfview.json"), { status: 0, stdout: "", stderr: "" });
  const file = parseJson(readFileSync(`${app.folder}/a b.perfview.json`));
  assert.deepEqual(file.Samples[0], { Stack: ["mmap", "main"], Metric: 70001 });
  assert.equal(file.Samples.length, 11);
  assert.deepEqual(file.StackSource.Samples, file.Samples.toReversed());

  mkdirSync(`${app.folder}/taken.speedscope.json`);
  const failures = {
    "heap.txt": /"heap.txt" names no known format. The formats are speedscope \(.speedscope.json\)/,
    "missing/heap.speedscope.json": /There is no folder .*missing/,
    "taken.speedscope.json": /taken.speedscope.json is a folder/,
  };
  for (const [path, message] of Object.entries(failures)) {
    const { status, stderr } = await runWith(path);
    assert.equal(status, 2);
    assert.match(stderr, message);
    assert.equal(stderr.trim().split("\n").length, 1);
  }
  assert.deepEqual(readdirSync(app.folder).sort(), [
    "a b.perfview.json",
    "app.js",
    "app.wasm",
    "taken.speedscope.json",
  ]);
});
