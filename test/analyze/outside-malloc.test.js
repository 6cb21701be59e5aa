// Growth in what malloc does not hold: the C stack, files, handles, table slots, and WebGL and OpenAL objects.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { test } from "node:test";
import { graphApp, instantiate, recordingOf, runtimePartsApp } from "../helpers/apps.js";
import { build, newFolder } from "../helpers/build.js";
import { ask, emheap, sql, succeedWith } from "../helpers/cli.js";
import { writePage } from "../helpers/pages.js";

test("stack drift, files, val handles and embind objects fail the check", async () => {
  const instance = await instantiate(graphApp());
  const kept = [];
  for (let cycle = 1; cycle <= 5; cycle++) {
    instance.stackAlloc(64);
    instance.writeLog(cycle);
    instance.keepValue({});
    instance.notify((sprite) => kept.push(sprite));
    kept.push(new instance.Tile(), new instance.Tile());
    kept.pop().delete();
    instance.emheap.mark("cycle");
  }
  const file = recordingOf(instance);
  const failures = async (...flags) =>
    (await ask(["check", file, ...flags], 1)).checks.flatMap(({ passed, growing = [] }) =>
      passed ? [] : growing.map(({ name, perCycle }) => [name, perCycle]),
    );
  const counts = [
    ["MEMFS files", 1],
    ["emscripten::val handles", 1],
    ["undeleted embind Tile", 1],
    ["embind smart pointers to Sprite, freed only by garbage collection", 1],
  ];
  assert.deepEqual(await failures(), [
    ["C stack in use", 64],
    ["MEMFS folder /tmp/", 10],
    ...counts,
  ]);
  assert.deepEqual(await failures("--max-growth", "1MB"), counts);
  assert.deepEqual(
    await failures("--max-growth", "1MB", "--ignore", "^Tile$|MEMFS|val"),
    counts.slice(3),
  );
  const suppressions = `${newFolder()}/leaks.txt`;
  writeFileSync(suppressions, "leak:^Tile$");
  const { checks } = await ask(["check", file, "--suppressions", suppressions], 1);
  const { passed, value, suppressed } = checks.find(({ name }) => name === "growth-embind");
  assert.deepEqual([passed, value, suppressed], [true, 0, 1]);
  const { outside } = await ask(["memory", file]);
  assert.deepEqual(
    outside
      .filter(({ name }) => ["/tmp/3.log", ""].includes(name))
      .map(({ kind, value }) => [kind, value])
      .sort(),
    [
      ["file", 10],
      ["files", 5],
      ["stack", 320],
      ["val", 5],
    ],
  );
  assert.deepEqual(
    await sql(file, "SELECT value FROM outside WHERE kind = 'stack' AND snapshot_id = 2"),
    [{ value: 128 }],
  );
});

test("WebGL textures and OpenAL buffers are never deleted, although malloc's heap does not grow", async () => {
  const app = await build("textures.c", { flags: ["-O2", "-lGL"] });
  writePage(app, '<canvas></canvas><script src="app.js"></script>');
  writeFileSync(
    `${app.folder}/draw.mjs`,
    'export default (page) => page.evaluate("Module._draw()");',
  );
  await succeedWith("run index.html --scenario draw.mjs --cycles 4 --out a.emheap".split(" "), {
    cwd: app.folder,
  });
  const { checks } = await ask(["check", `${app.folder}/a.emheap`, "--max-growth", "1MB"], 1);
  assert.deepEqual(
    checks.map(({ passed, growing }) => [passed, growing]),
    [
      [true, undefined],
      [false, [{ name: "WebGL textures", perCycle: 2, grewIn: 3 }]],
      [false, [{ name: "OpenAL buffers", perCycle: 3, grewIn: 3 }]],
    ],
  );
  assert.equal(checks[0].value, 0, "Emscripten's strings and its event struct are no growth");
  const { stacks } = await ask(["top", `${app.folder}/a.emheap`]);
  const makers = stacks
    .map(({ frames }) => frames[1])
    .filter(({ file }) => file === "<emscripten>");
  assert.deepEqual(
    new Set(makers.map(({ name }) => name)),
    new Set(["glGetString", "registerKeyEventCallback"]),
  );
});

/** Runs ten cycles of `act`, and returns what `check` finds growing, with the growth a cycle. */
async function growthOutside(act, ...flags) {
  const instance = await instantiate(runtimePartsApp());
  instance.FS.writeFile("/settings", "x");
  for (let cycle = 0; cycle < 10; cycle++) {
    act(instance, cycle);
    instance.emheap.mark("cycle");
  }
  const { status, stdout } = await emheap(["check", recordingOf(instance), "--json", ...flags]);
  const found = JSON.parse(stdout).checks.flatMap(({ passed, growing = [] }) =>
    passed ? [] : growing.map(({ name, perCycle }) => [name, perCycle]),
  );
  assert.equal(status, found.length > 0 ? 1 : 0);
  return found;
}

test("table slots, descriptors and unlinked files that are never given back fail the check", async () => {
  const found = await growthOutside(({ FS, addFunction, removeFunction }, cycle) => {
    const slots = Array.from({ length: 50 }, (_, i) => addFunction(() => i, "i"));
    slots.slice(0, 20).forEach(removeFunction);
    FS.open("/settings", "r");
    FS.writeFile(`/tmp/${cycle}`, new Uint8Array(700));
    FS.dupStream(FS.open(`/tmp/${cycle}`, "r"));
    FS.unlink(`/tmp/${cycle}`);
  });
  assert.deepEqual(found, [
    ["function-table slots, which removeFunction gives back", 30],
    ["file descriptors of /settings", 1],
    ["file descriptors", 2],
    ["MEMFS files that are unlinked but open", 700],
  ]);
});

test("a slot, a descriptor or a file that replaces the one before is no leak", async () => {
  let last;
  const found = await growthOutside(({ FS, addFunction, removeFunction }, cycle) => {
    const path = `/tmp/${cycle}.log`;
    FS.writeFile(path, new Uint8Array(700));
    const next = { path, slot: addFunction(() => cycle, "i"), stream: FS.open(path, "r") };
    if (last) {
      removeFunction(last.slot);
      FS.close(last.stream);
      FS.unlink(last.path);
    }
    last = next;
  });
  assert.deepEqual(found, []);
});

test("a file that grows is named by its path, and new files by their folder", async () => {
  const append = ({ FS }, cycle) => FS.writeFile("/app.log", new Uint8Array(300 * cycle));
  assert.deepEqual(await growthOutside(append), [["MEMFS file /app.log", 300]]);
  assert.deepEqual(await growthOutside(append, "--ignore", "^MEMFS folder /$"), []);
  const appendAndAdd = (instance, cycle) => {
    append(instance, cycle);
    instance.FS.writeFile(`/${cycle}.txt`, new Uint8Array(200));
  };
  assert.deepEqual(await growthOutside(appendAndAdd), [
    ["MEMFS file /app.log", 300],
    ["MEMFS folder /", 200],
    ["MEMFS files", 1],
  ]);
});
