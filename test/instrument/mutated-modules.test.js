import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { build, newFolder, succeed } from "../helpers/build.js";
import { nativeTest } from "../unit/native.js";

test("the rewriter survives mutated input, and keeps valid modules valid", async () => {
  const program = await nativeTest("rewriter/mutations");
  const app = await build("throws.cpp", {
    flags: ["-O2", "-fwasm-exceptions", "-msimd128"],
    options: "stacks=engine",
  });
  const folder = newFolder();
  await succeed(program, [app.wasm, "2000", folder]);
  const isValid = (name) => WebAssembly.validate(readFileSync(`${folder}/${name}`));
  const valid = readdirSync(folder).filter((name) => name.endsWith(".in") && isValid(name));
  assert.ok(valid.length >= 10, `${valid.length}`);
  assert.deepEqual(
    valid.filter((name) => !isValid(name.replace(".in", ".out"))),
    [],
  );
});
