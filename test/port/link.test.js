// The ways to pass the link flag, and what it leaves in the output.

import assert from "node:assert/strict";
import { copyFileSync, cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import {
  build,
  buildAndRun,
  flag,
  newFolder,
  PROGRAMS,
  ROOT,
  run,
  succeed,
} from "../helpers/build.js";
import { matrixTest, test } from "../helpers/variants.js";

test("DWARF is dropped with a notice by stamps, and kept by stacks=engine", async () => {
  const hasDwarf = (app) =>
    WebAssembly.Module.customSections(new WebAssembly.Module(readFileSync(app.wasm)), ".debug_info")
      .length > 0;
  const stamped = await build("metrics.c", { flags: ["-g"] });
  assert.match(stamped.stderr, /DWARF is dropped.*stacks=engine/);
  assert.equal(hasDwarf(stamped), false);
  assert.equal(
    hasDwarf(await build("metrics.c", { flags: ["-g"], options: "stacks=engine" })),
    true,
  );
});

test("the bridge is minified", async () => {
  const script = readFileSync((await build("metrics.c")).script, "utf8");
  assert.match(script, /downloadSnapshot/);
  const sources = readdirSync(`${ROOT}js/bridge`).map((name) =>
    readFileSync(`${ROOT}js/bridge/${name}`, "utf8"),
  );
  assert.match(sources.join(""), /function showBanner/);
  assert.doesNotMatch(script, /function showBanner/);
});

test("paths with spaces work, for emheap and for the app", async () => {
  const home = newFolder(" my tools");
  for (const name of ["emheap.py", "package.json", "src", "include", "js", "dist"]) {
    cpSync(ROOT + name, `${home}/${name}`, { recursive: true });
  }
  const folder = newFolder(" my app");
  copyFileSync(`${PROGRAMS}/metrics.c`, `${folder}/the app.c`);
  const flags = ["-O2", `-I${PROGRAMS}`, `--use-port=${home}/emheap.py:stacks=verify`];
  const settings = { flags, options: null, folder, output: "the app.js", env: { TMPDIR: folder } };
  const { profile, counters } = await buildAndRun(`${folder}/the app.c`, settings);
  assert.equal(counters.stacks, "verify");
  assert.equal(profile.stackOf(700), "main;late;malloc");
});

matrixTest("the flag works from EMCC_CFLAGS, with a frozen cache", async () => {
  // This fills the cache with the system libraries.
  await build("metrics.c");
  const env = {
    EMCC_CFLAGS: flag("banner=false"),
    EM_FROZEN_CACHE: "1",
    XDG_CACHE_HOME: newFolder(),
  };
  const { profile, stderr } = await buildAndRun("metrics.c", { options: null, env });
  assert.doesNotMatch(stderr, /activated/);
  assert.equal(profile.stackOf(700), "main;late;malloc");
});

test("CMake takes the flag as the manual says", async () => {
  const folder = newFolder();
  const recipe = /```cmake\n(.*?)```/s.exec(readFileSync(`${ROOT}docs/cmake.md`, "utf8"))[1];
  writeFileSync(
    `${folder}/CMakeLists.txt`,
    `cmake_minimum_required(VERSION 3.13)\nproject(app C)\nadd_executable(app "${PROGRAMS}/header.c")\n${recipe}`,
  );
  await succeed("emcmake", ["cmake", ".", `-DEMHEAP_DIR=${ROOT}`, "-DEMHEAP=ON"], { cwd: folder });
  await succeed("cmake", ["--build", "."], { cwd: folder });
  const { profile } = await run({ folder, script: `${folder}/app.js`, stacks: "stamped" });
  assert.equal(profile.stackOf(4242), "main;leak;malloc");
});
