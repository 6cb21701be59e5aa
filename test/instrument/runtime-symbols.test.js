// If a function that reads the call stack is renamed and the rewriter is not told, every link still
// succeeds, and the callers of that function silently lose their stamps.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { build, ROOT } from "../helpers/build.js";

test("the runtime has every function that the rewriter looks for by name", async () => {
  const header = readFileSync(join(ROOT, "src/instrument/runtime_symbols.h"), "utf8");
  const names = header.match(/(?<=")emheap_\w+(?=")/g);
  assert.ok(names.includes("emheap_shadow_enter") && names.includes("emheap_track_sbrk"));

  const app = await build("metrics.c", { flags: ["-O1", "-Wl,--no-gc-sections"] });
  const module = new WebAssembly.Module(readFileSync(app.wasm));
  const section = Buffer.from(WebAssembly.Module.customSections(module, "name")[0]);
  // Each name follows its length, so a name that has only gained a suffix does not match.
  const isMissing = (name) => !section.includes(String.fromCharCode(name.length) + name);
  assert.deepEqual(names.filter(isMissing), []);
});
