import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { execute, newFolder, ROOT } from "../helpers/build.js";

function check(files) {
  const root = newFolder();
  for (const [path, text] of Object.entries({ "src/empty.c": "", "js/empty.js": "", ...files })) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  return execute(process.execPath, [join(ROOT, "scripts/folder-cycles.js"), root]);
}

const includes = (...names) => names.map((name) => `#include "${name}"\n`).join("");

test("folders that share a lower one pass", async () => {
  const { status, stderr } = await check({
    "src/top/a.c": includes("left/b.h", "right/c.h", "top/a.h"),
    "src/left/b.h": includes("low/d.h"),
    "src/right/c.h": includes("low/d.h", "emheap.h"),
  });
  assert.deepEqual([status, stderr], [0, ""]);
});

const CYCLES = {
  "three folders of C, through different files": {
    "src/a/one.c": includes("b/two.h"),
    "src/b/other.c": includes("c/three.h"),
    "src/c/other.c": includes("a/four.h"),
  },
  "two subfolders": { "src/a/x/one.c": includes("a/y/y.h"), "src/a/y/two.c": includes("a/x/x.h") },
  "a folder and another's subfolders": {
    "src/a/x/one.c": includes("b/b.h"),
    "src/b/two.c": includes("a/y/y.h"),
  },
  "an import and a type in a comment": {
    "js/a/one.tsx": 'import { b } from "../b/b.js";',
    "js/b/two.js": '/** @param {import("../a/types.js").A} a */',
  },
};

for (const [name, files] of Object.entries(CYCLES)) {
  test(`a cycle fails, and names its files: ${name}`, async () => {
    const { status, stderr } = await check(files);
    assert.equal(status, 1);
    assert.deepEqual(stderr.match(/\S+(?= uses)/g).sort(), Object.keys(files));
  });
}
