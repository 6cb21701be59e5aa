import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { build, PROGRAMS, succeedInNode } from "../helpers/build.js";
import { Profile } from "../helpers/profile.js";

test("the JS API, under a namespace", async () => {
  const namespace = "Uno.WebAssembly.Bootstrap.EmscriptenMemoryProfilerSupport";
  const flags = ["-O2", "-sMODULARIZE"];
  const app = await build("library.c", { flags, options: `namespace=${namespace}` });
  const { stdout, stderr } = await succeedInNode([`${PROGRAMS}/api.cjs`, app.script], {
    cwd: app.folder,
  });
  assert.match(stderr, /^\[MemoryProfiler\] .* activated\.$/m);
  assert.ok(stderr.includes(`${namespace}.downloadSnapshot("perfview")`));
  const names = stdout.trim().split("\n");
  assert.match(
    names[0],
    /^memory-profile-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z\.speedscope\.json$/,
  );
  assert.match(names[1], /Z\.PerfView\.json$/);
  const saved = new Profile(readFileSync(`${app.folder}/${names[0]}`));
  assert.equal(saved.under(/(^|;)leak;make;malloc$/), 1000);
});
