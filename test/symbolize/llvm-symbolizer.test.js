// Lines are right with any llvm-symbolizer, and a toolchain with none says what to do.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { build, newFolder, run } from "../helpers/build.js";
import { portAfter } from "../helpers/port.js";
import { placeOf } from "../helpers/profile.js";

/** Links with a toolchain that has no llvm-symbolizer, and with this Python script on PATH as one. */
function linkWithSymbolizer(script) {
  const folder = newFolder();
  if (script) {
    writeFileSync(`${folder}/llvm-symbolizer`, `#!/usr/bin/env python3\n${script}`, {
      mode: 0o755,
    });
  }
  const port = portAfter(`
import os, shutil
from tools import config
os.environ["REAL_SYMBOLIZER"] = os.path.join(config.LLVM_ROOT, "llvm-symbolizer")
def which(name, *rest, original=shutil.which, **more):
    if "llvm-symbolizer" not in name:
        return original(name, *rest, **more)
    return None if os.path.isabs(name) else original(name, path=${JSON.stringify(folder)})
shutil.which = which`);
  return build("inlined.c", { flags: ["-O1", "-g", port], options: null });
}

// From LLVM 23, addresses are offsets in the file. This makes an older program take those.
const TAKES_FILE_OFFSETS = `
import os, sys
wasm = open(sys.argv[1].removeprefix("--obj="), "rb")
wasm.seek(8)
def number():
    byte = wasm.read(1)[0]
    return byte if byte < 128 else byte - 128 + 128 * number()
while number() != 10:
    wasm.seek(number(), os.SEEK_CUR)
number()
os.execv(os.environ["REAL_SYMBOLIZER"], [*sys.argv, f"--adjust-vma={wasm.tell()}"])`;

test("a symbolizer on PATH serves, and is asked which addresses it takes", async () => {
  const { profile } = await run(await linkWithSymbolizer(TAKES_FILE_OFFSETS));
  assert.equal(profile.stackOf(101), "main;outer;middle;inner;malloc");
  const inner = profile.file.shared.frames.find((frame) => frame.name === "inner");
  assert.ok(`${inner.file}:${inner.line}`.endsWith(placeOf("inlined.c", "in inner")));
});

for (const [state, script, cause] of [
  ["no symbolizer", undefined, /this toolchain has no llvm-symbolizer/],
  ["one that finds nothing", 'print("??\\n")', /llvm-symbolizer cannot read the DWARF of a wasm/],
]) {
  test(`with ${state}, stacks have no lines, and the link names the fix`, async () => {
    const app = await linkWithSymbolizer(script);
    assert.match(app.stderr, cause);
    assert.match(app.stderr, /Put a recent llvm-symbolizer on PATH, or link with -gsource-map/);
    assert.doesNotMatch(app.stderr, /keeps its lines/);
    assert.equal((await run(app)).profile.stackOf(101), "main;outer;malloc");
  });
}
