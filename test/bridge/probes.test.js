import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { buildGraphApp } from "../helpers/apps.js";
import { build } from "../helpers/build.js";

test("a build has only the probes for what it links", async () => {
  const text = readFileSync((await build("library.c")).script, "utf8");
  assert.doesNotMatch(text, /emheapProbe(Files|WebGl|Values|Handles)/);
  assert.match(readFileSync((await buildGraphApp("-O1")).script, "utf8"), /emheapProbeHandles/);
});
