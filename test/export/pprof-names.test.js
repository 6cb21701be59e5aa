import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { newFolder } from "../helpers/build.js";
import { pprofTop } from "../helpers/pprof.js";
import { runNativeTest } from "../unit/native.js";

test("pprof reads long names, and adds up stacks that differ only in hidden frames", async () => {
  const file = `${newFolder()}/heap.pb`;
  writeFileSync(file, await runNativeTest("export/exporters", ["pprof"], { encoding: "buffer" }));
  const top = await pprofTop(file);
  assert.deepEqual([top.get("strdup").flat, top.get(`x${"€".repeat(100)}`).flat], [111, 400]);
});
