// The JavaScript frames of a stack.

import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { libraryApp } from "../../helpers/apps.js";
import { browserNamed } from "../../helpers/browsers.js";
import {
  AS_MODULE,
  assertStackMode,
  build,
  newFolder,
  PROGRAMS,
  run,
  succeed,
} from "../../helpers/build.js";
import { exportFrom, openPage, writePage } from "../../helpers/pages.js";
import { Profile, placeOf } from "../../helpers/profile.js";
import { DEFAULT_AND_VERIFY, matrixTest, test, testVariants } from "../../helpers/variants.js";

const BINDINGS = [
  ...AS_MODULE,
  "-lembind",
  `--js-library=${PROGRAMS}/bindings_library.js`,
  "-sEXPORTED_FUNCTIONS=_malloc",
  "-sEXPORTED_RUNTIME_METHODS=ccall",
];

// The JS frames of the stack that holds `bytes`, from the driver's own function inwards.
function scriptsOf(profile, bytes) {
  const [stack] = [...profile.wholeStacks()].find((entry) => entry[1] === bytes);
  const names = stack.split(";");
  const inner = names.slice(names.findLastIndex((name) => /drive \(/.test(name)) + 1);
  return inner
    .filter((name) => /:\d+\)$/.test(name))
    .map((name) => name.replace(/^.*\/(?=\w+ \()/, ""));
}

function checkBindings(profile, at = (marker) => placeOf("bindings_driver.js", marker)) {
  assert.deepEqual(scriptsOf(profile, 50 * 1000), [`readsProperty (${at("each read")})`]);
  assert.deepEqual(scriptsOf(profile, 2001), [`twoLines (${at("// first")})`]);
  assert.deepEqual(scriptsOf(profile, 2002), [`twoLines (${at("// second")})`]);
  assert.deepEqual(scriptsOf(profile, 3001), [`otherRoutes (${at("// ccall")})`]);
  assert.deepEqual(scriptsOf(profile, 3002), [`otherRoutes (${at("// direct")})`]);
  assert.deepEqual(scriptsOf(profile, 4001), [
    `outer (${at("calls back")})`,
    `inner (${at("// nested")})`,
  ]);
  const [nested] = [...profile.wholeStacks()].find((entry) => entry[1] === 4001);
  assert.match(
    nested,
    /outer \(.*;callBack\(emscripten::val const&\);.*inner \([^;]*;leak;malloc$/,
  );
  const names = (bytes) => scriptsOf(profile, bytes).map((name) => name.split(" ")[0]);
  assert.deepEqual(names(7001), ["from_em_js"]);
  assert.deepEqual(names(7002), ["_from_library", "libraryHelper"]);
  assert.deepEqual(names(7003), ["EM_ASM"]);
  assert.deepEqual(names(7004), ["EM_ASM", "definedInEmAsm"]);
}

// Each takes the linked app and Node's test context, runs bindings_driver.js, and checks the profile.
const HOSTS = {
  async Node(app) {
    const script = `${app.folder}/main.js`;
    writeFileSync(script, 'require("./bindings_driver.js"); drive(require("./app.js"));');
    checkBindings((await run({ ...app, script })).profile);
  },
  async "Node, bundled into one file"(app) {
    const script = `${app.folder}/bundle.js`;
    const driver = readFileSync(`${PROGRAMS}/bindings_driver.js`, "utf8");
    writeFileSync(script, `${driver}\n${readFileSync(app.script, "utf8")}\ndrive(create);`);
    const at = (marker) =>
      placeOf("bindings_driver.js", marker).replace("bindings_driver", "bundle");
    checkBindings((await run({ ...app, script })).profile, at);
  },
  Chromium: (app, t) => checkInPage("Chromium", app, t),
  Firefox: (app, t) => checkInPage("Firefox", app, t),
  WebKit: (app, t) => checkInPage("WebKit", app, t),
  // Some minifiers drop the `new`. In strict code that can make a tail call, which leaves no frame.
  "WebKit, strict and minified"(app, t) {
    const minified = readFileSync(app.script, "utf8")
      .replace(/new Error\b(?!\()/g, "Error()")
      .replaceAll("new Error(", "Error(");
    writeFileSync(app.script, `"use strict";${minified}`);
    return checkInPage("WebKit", app, t);
  },
};

async function checkInPage(browser, app, t) {
  writePage(app, '<script src="bindings_driver.js"></script><script src="app.js"></script>');
  const { page } = await openPage(t, await browserNamed(browser), app.folder);
  await page.evaluate("drive(create).then((app) => { globalThis.kept = app; })");
  checkBindings(new Profile(await exportFrom(page)));
  assertStackMode(JSON.parse(await page.evaluate("getSnapshotJson()")), app.stacks);
}

for (const axes of [
  { flags: { test: ["-O2"], matrix: ["-O0", "-O3 -fexceptions"] }, options: DEFAULT_AND_VERIFY },
  { flags: { test: ["-O2"] }, options: { matrix: ["stacks=engine"] } },
]) {
  const host = {
    test: ["Node", "Node, bundled into one file", "Chromium"],
    matrix: ["Firefox", "WebKit", "WebKit, strict and minified"],
  };
  testVariants(
    "JS callers, without the runtime's frames",
    { ...axes, host },
    async ({ flags, options, host }, t) => {
      const app = await build("bindings.cpp", {
        flags: [...flags.split(" "), ...BINDINGS],
        options,
      });
      copyFileSync(`${PROGRAMS}/bindings_driver.js`, `${app.folder}/bindings_driver.js`);
      await HOSTS[host](app, t);
    },
  );
}

testVariants(
  "a JS library that is given by a relative path, and EM_ASM, keep their frames",
  { version: { test: [""], matrix: ["oldest", "newest"] } },
  async ({ version }) => {
    const folder = newFolder();
    copyFileSync(`${PROGRAMS}/bindings_library.js`, `${folder}/own.js`);
    writeFileSync(
      `${folder}/main.c`,
      `#include <emscripten.h>
      void from_library(void);
      int main(void) {
        from_library();
        EM_ASM({ setTimeout(function onTimer() { _malloc(7005); }); });
      }`,
    );
    const flags = ["-O1", "--js-library", "own.js", "-sEXPORTED_FUNCTIONS=_main,_malloc"];
    const { profile } = await run(
      await build(`${folder}/main.c`, { flags, folder, [version]: true }),
    );
    assert.deepEqual(
      [...profile.wholeStacks()].map(([stack, bytes]) => [stack.replace(/ \(.*?\)/g, ""), bytes]),
      [
        ["onTimer;malloc", 7005],
        ["main;_from_library;libraryHelper;malloc", 7002],
      ],
    );
  },
);

test("a block that is allocated after an await has the functions that await it", async () => {
  const app = await libraryApp();
  const { profile } = await run({ ...app, script: `${PROGRAMS}/awaits.cjs` }, [app.script]);
  const at = (name, marker) => `${name} (${placeOf("awaits.cjs", marker)})`;
  const load = `${at("load", "// allocates")};leak;make;malloc`;
  const poll = at("poll", "// each turn");
  assert.deepEqual(
    profile.wholeStacks(),
    new Map([
      [`${at("main", "// alone")};${at("open", "// awaits load")};${load}`, 1000],
      [`${at("main", "// together")};${load}`, 2 * 300],
      [`${at("main", "// a loop")};${poll};${load}`, 10],
      [`${at("main", "// a loop")};${at("poll", "// again")};${poll};${load}`, 19 * 10],
    ]),
  );
});

testVariants(
  "a WebIDL object that is never destroyed names its JS line",
  { options: DEFAULT_AND_VERIFY },
  async ({ options }) => {
    const folder = newFolder();
    const root = (await succeed("em-config", ["EMSCRIPTEN_ROOT"])).stdout.trim();
    await succeed("python3", [
      `${root}/tools/webidl_binder.py`,
      `${PROGRAMS}/particle.idl`,
      `${folder}/glue`,
    ]);
    const flags = ["-O2", ...AS_MODULE, `-I${folder}`, `--post-js=${folder}/glue.js`];
    const app = await build("particle.cpp", { flags, folder, options });
    const { profile } = await run({ ...app, script: `${PROGRAMS}/particle_driver.cjs` }, [
      app.script,
    ]);
    const [[stack, bytes]] = profile.wholeStacks();
    assert.equal(bytes, 60 * 48);
    assert.ok(
      stack.includes(`drawFrame (${placeOf("particle_driver.cjs", "never destroyed")})`),
      stack,
    );
  },
);

matrixTest("an entry costs one capture at most, and fewer or none on request", async () => {
  const runWith = async (callers) => {
    const app = await libraryApp(`callers=${callers}`);
    const driver = { ...app, script: `${PROGRAMS}/entries.cjs` };
    const { stdout, profile } = await run(driver, [app.script]);
    assert.deepEqual([...profile.stacks()], [["leak_many;make;malloc", 5000 * 3 * 30]]);
    const lines = ["// even", "// odd"].map((marker) => `main (${placeOf("entries.cjs", marker)})`);
    const seesBothLines = lines.every((line) => profile.names.includes(line));
    assert.equal(seesBothLines, callers !== "none");
    return { captures: Number(stdout), profile };
  };
  const all = await runWith("all");
  assert.equal(all.captures, 10_000);

  const sampled = await runWith("sampled");
  assert.ok(sampled.captures > 32 && sampled.captures < 400, `${sampled.captures}`);
  assert.ok(
    sampled.profile.wholeStacks().get("(JS callers not captured);leak_many;make;malloc") > 400_000,
  );

  const none = await runWith("none");
  assert.equal(none.captures, 0);
  assert.deepEqual([...none.profile.wholeStacks().keys()], ["leak_many;make;malloc"]);
});

testVariants(
  "malloc can be a whole stack",
  { options: { test: ["callers=all", "callers=none"], matrix: ["callers=none:stacks=verify"] } },
  async ({ options }) => {
    const flags = ["-O1", "-sEXPORTED_FUNCTIONS=_malloc", `--pre-js=${PROGRAMS}/bare_mallocs.js`];
    const { profile } = await run(await build("library.c", { flags, options }));
    assert.deepEqual(profile.wholeStacks(), new Map([["malloc", 10 * 100]]));
  },
);
