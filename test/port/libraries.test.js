// A flag in a project's LDFLAGS reaches the links of its libraries too.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { build, buildAndRun, newFolder } from "../helpers/build.js";
import { NEWEST_EMSCRIPTEN, test, testVariants } from "../helpers/variants.js";

function mainProgram() {
  const path = `${newFolder()}/main.c`;
  writeFileSync(
    path,
    `void side_enter(void (*callback)(int));
     static void ignore(int size) {}
     int main(void) { side_enter(ignore); }`,
  );
  return path;
}

async function checkLibrary(kind, { mainFlags = [], newest } = {}) {
  const library = await build("side.c", { flags: ["-O2", ...kind], output: "side.so", newest });
  const settings = { flags: ["-O1", library.script, ...mainFlags], folder: library.folder, newest };
  const { profile } = await buildAndRun(mainProgram(), settings);
  assert.equal(profile.stackOf(5005), "main;side_enter;side_leak;malloc");
  return library;
}

test("-shared makes an object file before Emscripten 6, and the flag adds nothing to it", () =>
  checkLibrary(["-shared"]));

const NOTE = /note: this is a side module\. It is profiled if the main module's link has the flag/;

testVariants("a side module takes the flag", { flag: { matrix: ["-sSIDE_MODULE"] } }, async (v) =>
  assert.match((await checkLibrary([v.flag], { mainFlags: ["-sMAIN_MODULE=2"] })).stderr, NOTE),
);

testVariants("-shared makes a side module", { newest: NEWEST_EMSCRIPTEN }, async ({ newest }) =>
  assert.match((await checkLibrary(["-shared", "-fPIC"], { newest })).stderr, NOTE),
);
