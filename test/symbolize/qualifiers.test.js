// Static functions of one name stay apart, and still line up between builds.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { build, newFolder, PROGRAMS } from "../helpers/build.js";
import { ask, exported, once, record, rowsOfStacks } from "../helpers/cli.js";
import { pprofTop } from "../helpers/pprof.js";
import { test, testVariants } from "../helpers/variants.js";

/**
 * Builds and runs a program in a folder of its own. It has a file for each entry of `sizes`, whose
 * static `helper` leaks that much. One line of `main` calls them all.
 */
async function recordHelpers(sizes, flags) {
  const folder = newFolder();
  const paths = Object.entries(sizes).map(([name, size], i) => {
    const path = `${folder}/${name}`;
    mkdirSync(dirname(path), { recursive: true });
    const helper = `FRAME static void helper(void) { keep(malloc(${size})); }`;
    const includes = '#include <stdlib.h>\n#include "keep.h"';
    writeFileSync(path, `${includes}\n${helper}\nvoid (*volatile f${i})(void) = helper;`);
    return path;
  });
  const names = paths.map((_, i) => `f${i}`);
  writeFileSync(
    `${folder}/main.c`,
    `extern void ${names.map((name) => `(*volatile ${name})(void)`)};
     int main(void) { void (*all[])(void) = {${names}, 0};
       for (volatile int i = 0; all[i]; i++) all[i](); }`,
  );
  return record(
    await build([...paths, `${folder}/main.c`], { flags: [...flags, `-I${PROGRAMS}`] }),
  );
}

const withoutDwarf = once(() => recordHelpers({ "mesh.c": 100, "image.c": 20 }, ["-O1"]));
const stackOf = (qualifier) => `main;helper${qualifier ? ` [${qualifier}]` : ""};malloc`;

test("two static functions of one name are two in commands and exports", async () => {
  const file = await withoutDwarf();
  assert.deepEqual(rowsOfStacks(await ask(["top", file]), "value"), [
    [stackOf("mesh"), 100],
    [stackOf("image"), 20],
  ]);
  assert.equal((await ask(["top", file, "--focus", "^helper$"])).total, 120);
  assert.equal((await ask(["top", file, "--focus", "helper [image]"])).total, 20);
  const collapsed = readFileSync(await exported(file, "heap.txt", "--format=collapsed"), "utf8");
  assert.match(collapsed, /helper \[mesh\];malloc 100\n.*helper \[image\];malloc 20\n$/);
  const top = await pprofTop(await exported(file, "heap.pb"));
  assert.deepEqual([top.get("helper [mesh]").all, top.get("helper [image]").all], [100, 20]);
});

test("diff matches them with a build that has DWARF, in another folder and order", async () => {
  const later = await recordHelpers({ "image.c": 25, "mesh.c": 93 }, ["-O0", "-g"]);
  assert.deepEqual(rowsOfStacks(await ask(["diff", await withoutDwarf(), later]), "net").sort(), [
    [stackOf("image"), 5],
    [stackOf("mesh"), -7],
  ]);
});

test("diff matches a function with a build in which it had no namesake", async () => {
  const earlier = await recordHelpers({ "mesh.c": 100 }, ["-O1"]);
  const { stacks } = await ask(["diff", earlier, await withoutDwarf()]);
  assert.deepEqual(
    stacks.map(({ net }) => net),
    [20],
  );
});

testVariants(
  "files of one name are told apart by their folders, or else by their order",
  { flags: { matrix: ["-O2 -g", "-O2"] } },
  async ({ flags }) => {
    const file = await recordHelpers({ "a/src/util.c": 9, "b/src/util.c": 8 }, flags.split(" "));
    const expected = flags === "-O2" ? ["util #1", "util #2"] : ["a/src/util", "b/src/util"];
    assert.deepEqual(rowsOfStacks(await ask(["top", file]), "value"), [
      [stackOf(expected[0]), 9],
      [stackOf(expected[1]), 8],
    ]);
  },
);
