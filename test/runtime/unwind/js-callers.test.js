import assert from "node:assert/strict";
import { copyFileSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { build, newFolder, PROGRAMS, run, succeed } from "../../helpers/build.js";
import { AS_MODULE, useBrowsers } from "../../helpers/engines.js";
import { exportFrom, openPage, writePage } from "../../helpers/pages.js";
import { Profile, placeOf } from "../../helpers/profile.js";

const browsers = useBrowsers();

const BINDINGS = [
  ...AS_MODULE,
  "-lembind",
  `--js-library=${PROGRAMS}/bindings_library.js`,
  "-sEXPORTED_FUNCTIONS=_malloc",
  "-sEXPORTED_RUNTIME_METHODS=ccall",
];

// The JS frames of the stack that holds `bytes`, from the driver's own function down.
function scriptsOf(profile, bytes) {
  const [stack] = [...profile.wholeStacks()].find((entry) => entry[1] === bytes);
  const names = stack.split(";");
  const below = names.slice(names.findLastIndex((name) => /drive \(/.test(name)) + 1);
  return below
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
}

for (const [flags, stacks] of [
  [["-O0"], "verify"],
  [["-O2"], "engine"],
  [["-O3", "-fexceptions"], "verify"],
]) {
  test(`JS callers, without the runtime's frames: ${flags.join(" ")} stacks=${stacks}`, async (t) => {
    const app = await build("bindings.cpp", {
      flags: [...flags, ...BINDINGS],
      options: `stacks=${stacks}`,
    });
    const driver = readFileSync(`${PROGRAMS}/bindings_driver.js`, "utf8");
    copyFileSync(`${PROGRAMS}/bindings_driver.js`, `${app.folder}/bindings_driver.js`);

    await t.test("Node", async () => {
      const script = `${app.folder}/main.js`;
      writeFileSync(script, 'require("./bindings_driver.js"); drive(require("./app.js"));');
      checkBindings((await run({ ...app, script })).profile);
    });
    await t.test("Node, bundled into one file", async () => {
      const script = `${app.folder}/bundle.js`;
      writeFileSync(script, `${driver}\n${readFileSync(app.script, "utf8")}\ndrive(create);`);
      const at = (marker) =>
        placeOf("bindings_driver.js", marker).replace("bindings_driver", "bundle");
      checkBindings((await run({ ...app, script })).profile, at);
    });
    writePage(app, '<script src="bindings_driver.js"></script><script src="app.js"></script>');
    for (const [name, browser] of Object.entries(browsers)) {
      await t.test(name, async (t) => {
        const { page } = await openPage(t, browser, app.folder);
        await page.evaluate("drive(create).then((app) => { globalThis.kept = app; })");
        checkBindings(new Profile(await exportFrom(page)));
      });
    }
  });
}

test("a WebIDL object that is never destroyed names its JS line", async () => {
  const folder = newFolder();
  const root = (await succeed("em-config", ["EMSCRIPTEN_ROOT"])).stdout.trim();
  await succeed("python3", [
    `${root}/tools/webidl_binder.py`,
    `${PROGRAMS}/particle.idl`,
    `${folder}/glue`,
  ]);
  const flags = ["-O2", ...AS_MODULE, `-I${folder}`, `--post-js=${folder}/glue.js`];
  const app = await build("particle.cpp", { flags, folder });
  const { profile } = await run({ folder, script: `${PROGRAMS}/particle_driver.cjs` }, [
    app.script,
  ]);
  const [[stack, bytes]] = profile.wholeStacks();
  assert.equal(bytes, 60 * 48);
  assert.ok(
    stack.includes(`drawFrame (${placeOf("particle_driver.cjs", "never destroyed")})`),
    stack,
  );
});

test("an entry costs one capture at most, and fewer or none on request", async () => {
  const runWith = async (callers) => {
    const app = await build("library.c", {
      flags: ["-O2", ...AS_MODULE],
      options: `callers=${callers}`,
    });
    const driver = { folder: app.folder, script: `${PROGRAMS}/entries.cjs` };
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

for (const options of ["callers=all", "callers=none", "callers=none:stacks=verify"]) {
  test(`malloc can be a whole stack: ${options}`, async () => {
    const flags = ["-O1", "-sEXPORTED_FUNCTIONS=_malloc", `--pre-js=${PROGRAMS}/bare_mallocs.js`];
    const { profile } = await run(await build("library.c", { flags, options }));
    assert.deepEqual(profile.wholeStacks(), new Map([["malloc", 10 * 100]]));
  });
}
