import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { buildGraphApp } from "../helpers/apps.js";
import { build } from "../helpers/build.js";
import { matrixTest } from "../helpers/variants.js";

const probesIn = (app) =>
  new Set(
    readFileSync(app.script, "utf8").match(
      /(?<=emheapProbe)(Files|WebGl|Values|Handles|Table|OpenAl)/g,
    ),
  );

matrixTest("a build has only the probes for what it links", async () => {
  assert.deepEqual(probesIn(await build("library.c")), new Set());
  assert.deepEqual(probesIn(await buildGraphApp("-O1")), new Set(["Files", "Values", "Handles"]));
  assert.ok(probesIn(await build("textures.c", { flags: ["-O1", "-lGL"] })).has("WebGl"));
});
