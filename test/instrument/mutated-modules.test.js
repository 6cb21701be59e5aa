import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { publishedApp } from "../helpers/attach.js";
import { build, newFolder, succeed } from "../helpers/build.js";
import { matrixTest } from "../helpers/variants.js";
import { nativeTest } from "../unit/native.js";

async function assertValidStayValid(program, app, count) {
  const folder = newFolder();
  await succeed(await nativeTest(program), [app.wasm, String(count), folder]);
  const isValid = (name) => WebAssembly.validate(readFileSync(`${folder}/${name}`));
  const valid = readdirSync(folder).filter((name) => name.endsWith(".in") && isValid(name));
  assert.ok(valid.length >= 10, `${valid.length}`);
  assert.deepEqual(
    valid.filter((name) => !isValid(name.replace(".in", ".out"))),
    [],
  );
}

matrixTest("the rewriter survives mutated input, and keeps valid modules valid", async () => {
  const app = await build("throws.cpp", {
    flags: ["-O2", "-fwasm-exceptions", "-msimd128"],
    options: "stacks=engine",
  });
  await assertValidStayValid("rewriter/mutations", app, 2000);
});

matrixTest("the hook adder does too", async () => {
  const count = Number(process.env.MUTATIONS ?? 3000);
  await assertValidStayValid("attach/mutations", await publishedApp(), count);
});
