// With -sWASM_ESM_INTEGRATION the script imports the wasm as an ES module. Only Node runs that.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { build, newFolder, ROOT, succeed } from "../helpers/build.js";
import { Profile } from "../helpers/profile.js";

for (const [optimization, stacks] of [
  ["-O3", "stamped"],
  ["-O1 -gsource-map", "verify"],
  ["-O1 -g", "engine"],
]) {
  test(`ESM integration: ${optimization}, stacks=${stacks}`, async () => {
    const app = await build("inlined.c", {
      flags: [...optimization.split(" "), "-sWASM_ESM_INTEGRATION"],
      options: `stacks=${stacks}`,
      output: "app.mjs",
      newest: true,
    });
    const EMHEAP_OUT = `${newFolder()}/heap.speedscope.json`;
    const parameters = ["--require", `${ROOT}test/helpers/print-counters.cjs`, app.script];
    const { stderr } = await succeed("node-new", parameters, { env: { EMHEAP_OUT } });
    const counters = JSON.parse(/^counters (.*)$/m.exec(stderr)[1]);
    assert.equal(counters.stacks, stacks);
    if (stacks === "verify") assert.equal(counters.stackMismatches, 0);
    // emcc moves the code once more at its very end, and the site table must describe the result.
    assert.doesNotMatch(stderr, /changed after/);
    const profile = new Profile(readFileSync(EMHEAP_OUT));
    assert.equal(profile.stackOf(101), "main;outer;malloc");
    assert.equal(profile.stackOf(1000), "main;outer;calloc");
    assert.equal(profile.file.shared.frames.find(({ name }) => name === "outer").line, undefined);
  });
}
