// Other tests rely on stacks=verify to find a wrong stamp. These show that it does.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { browserNamed } from "../../helpers/browsers.js";
import { build, flag, run, runUnchecked } from "../../helpers/build.js";
import { openPage, whenReady, writePage } from "../../helpers/pages.js";
import { test, testVariants } from "../../helpers/variants.js";

// `i32.const 4660`, the size that both functions of two_stamps.c ask for.
const SIZE = Buffer.from([0x41, 0xb4, 0x24]);

/** Gives `first` the stamp of `second`. Their code differs in nothing else. */
function spoilStamp(app) {
  const wasm = readFileSync(app.wasm);
  const first = wasm.indexOf(SIZE);
  const second = wasm.indexOf(SIZE, first + 1);
  assert.ok(first > 0 && second > 0 && second - first < 100, "the two functions were not found");
  // The stamp is stored between that argument and the call of malloc.
  const offset = wasm.subarray(first, second).findIndex((byte, i) => byte !== wasm[second + i]);
  wasm[first + offset] = wasm[second + offset];
  writeFileSync(app.wasm, wasm);
}

testVariants(
  "the tests' shortcut to stacks=verify gives the files of a real link",
  { flags: { test: ["-O1"], matrix: ["-O2 -g -pthread"] } },
  async (variant) => {
    const flags = variant.flags.split(" ");
    const short = await build("two_stamps.c", { flags, options: "stacks=verify" });
    const real = await build("two_stamps.c", {
      flags: [...flags, flag("stacks=verify")],
      options: null,
    });
    // An unoptimised script names emcc's temporary folder in its comments.
    const contentOf = (path) => readFileSync(path, "latin1").replace(/emscripten_temp_\w+/g, "");
    for (const file of ["script", "wasm"])
      assert.ok(contentOf(short[file]) === contentOf(real[file]), file);
  },
);

test("stacks=verify counts each allocation under a wrong stamp, and warns once", async () => {
  const app = await build("two_stamps.c", { options: "stacks=verify" });
  const right = await run(app);
  assert.equal(right.profile.stackOf(3 * 4660), "main;first;malloc");
  assert.doesNotMatch(right.stderr, /A stamped stack differs/);

  spoilStamp(app);
  const { counters, stderr } = await runUnchecked(app);
  assert.equal(counters.stackMismatches, 3);
  assert.equal(stderr.match(/A stamped stack differs/g).length, 1);
  await assert.rejects(run(app), /stamps and the JS engine disagree/);
});

testVariants(
  "stacks=verify finds a wrong stamp with no offsets to go by",
  { browser: { matrix: ["WebKit"] } },
  async ({ browser }, t) => {
    const app = await build("two_stamps.c", { options: "stacks=verify" });
    spoilStamp(app);
    writePage(
      app,
      '<script>var Module = { postRun() { document.title = "ready"; } };</script><script src="app.js"></script>',
    );
    const { page } = await openPage(t, await browserNamed(browser), app.folder);
    await whenReady(page);
    assert.equal(JSON.parse(await page.evaluate("getSnapshotJson()")).stackMismatches, 3);
  },
);

test("the default build takes a wrong stamp on trust, and counts no mismatch", async () => {
  const app = await build("two_stamps.c");
  spoilStamp(app);
  const { profile, counters } = await run(app);
  assert.deepEqual([...profile.stacks()], [["main;second;malloc", 4 * 4660]]);
  assert.equal(counters.stackMismatches, 0);
});
