// The types, and the paths that a build file names. Other tests use "emheap/page",
// "emheap/playwright" and "emheap/emheap.py" as they run.
import assert from "node:assert/strict";
import { readFileSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { PROGRAMS } from "./support/app.js";
import { newProject, PACKAGE, resolveImport } from "./support/emheap.js";
import { assertHas } from "./support/expect.js";
import { addPlaywright } from "./support/playwright.js";
import { node } from "./support/process.js";

const require = createRequire(import.meta.url);

test("emheap/package.json", () => {
  assertHas(require(resolveImport("emheap/package.json")), {
    name: "emheap",
    version: /^\d+\.\d+\.\d+/,
  });
});

test("emheap.py is at the package's root, where a CMake file finds it", () => {
  assert.equal(realpathSync(join(PACKAGE, "emheap.py")), resolveImport("emheap/emheap.py"));
});

test('the types of "emheap" and "emheap/playwright"', async () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    lib: ["es2023", "dom"],
    types: [],
  };
  const cwd = newProject({
    "main.mts": readFileSync(join(PROGRAMS, "uses-types.ts")),
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["main.mts"] }),
  });
  addPlaywright(cwd);
  const typescript = require.resolve("typescript/package.json");
  const tsc = join(dirname(typescript), require(typescript).bin.tsc);
  assertHas(await node([tsc], { cwd }), { stdout: "" });
});
