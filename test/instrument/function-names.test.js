// Identical code folding and inlining leave every allocating function its own frame and name.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { build, buildAndRun, run } from "../helpers/build.js";
import {
  DEFAULT_AND_VERIFY,
  NEWEST_EMSCRIPTEN,
  OLDEST_EMSCRIPTEN,
  testVariants,
} from "../helpers/variants.js";

async function checkNames({ optimization, oldest, newest, options }) {
  const { profile } = await buildAndRun(["same_bodies.c", "same_names.c"], {
    flags: optimization.split(" "),
    oldest,
    newest,
    options,
  });
  // Without DWARF, LTO leaves no trace of which file a function is from.
  const [first, second] = optimization.endsWith("-flto")
    ? ["#1", "#2"]
    : ["same_bodies", "same_names"];
  const expected = [
    ["main;called_once;copy_that_leaks;malloc", 5001],
    ["main;helper_2;malloc", 33],
    [`main;other_file;helper [${second}];calloc`, 22],
    [`main;helper [${first}];malloc`, 11],
  ];
  assert.deepEqual(profile.stacks(), new Map(expected));
  assert.equal(profile.stackOf(4001, "total-bytes"), "main;copy_that_frees;malloc");
}

for (const axes of [
  { optimization: { test: ["-O3"], matrix: ["-O0", "-O2", "-Oz", "-O3 -flto", "-O3 -flto -g"] } },
  { optimization: { matrix: ["-O3", "-Oz"] }, oldest: OLDEST_EMSCRIPTEN },
  { optimization: { matrix: ["-O3"] }, newest: NEWEST_EMSCRIPTEN },
]) {
  testVariants(
    "functions keep their own names",
    { ...axes, options: DEFAULT_AND_VERIFY },
    checkNames,
  );
}

testVariants(
  "identical functions that cannot allocate are folded, and keep their own addresses",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const app = await build("foldable.c", { flags: ["-O2"], options });
    const body = (x) => ((x * 7919) % (x - 1)) + Math.floor(x / 3);
    assert.equal((await run(app)).stdout, `0 ${body(11)} ${body(101)} 5\n`);
    assert.equal(readFileSync(app.wasm, "latin1").match(/(first|second)_copy/g).length, 1);
  },
);
