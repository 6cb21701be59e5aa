// The heap graph, and what is counted outside malloc.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { test } from "node:test";
import { build, newFolder } from "./helpers/build.js";
import { ask, assertBadInput, emheap, namesOf, once, record, sql } from "./helpers/cli.js";
import { loadInDevTools } from "./helpers/devtools.js";
import { AS_MODULE } from "./helpers/engines.js";

const FLAGS = [
  "-lembind",
  ...AS_MODULE,
  "-sEXPORTED_FUNCTIONS=_malloc",
  "-sEXPORTED_RUNTIME_METHODS=stackAlloc",
  "-sALLOW_MEMORY_GROWTH",
];
const linkGraph = (...flags) =>
  build("graph.cpp", { flags: [...flags, ...FLAGS], options: "banner=false" });
const graph = once(() => linkGraph("-O2"));
const start = async (app) => createRequire(import.meta.url)((await app).script)();

function saved(instance) {
  const file = `${newFolder()}/run.emheap`;
  writeFileSync(file, instance.emheap.exportSnapshot("recording"));
  return file;
}

async function populated(app, nodes = 100) {
  const instance = await start(app);
  instance.build(nodes);
  instance.kept = [new instance.Tile(), new instance.Tile()];
  instance.kept[0].lendRow();
  new instance.Tile().delete();
  instance._malloc(4444);
  instance.notify((sprite) => instance.kept.push(sprite));
  return instance;
}

for (const [name, app] of Object.entries({
  "-O2": graph,
  "-O0 -g": () => linkGraph("-O0", "-g"),
  "--closure 1": () => linkGraph("-O2", "--closure=1"),
})) {
  test(`retained sizes, paths and names: ${name}`, async () => {
    const instance = await populated(app());
    instance.emheap.mark("full", { heapGraph: true });
    const file = saved(instance);
    const { retainers, unreachable, totals } = await ask(["retainers", file]);
    const row = (bytes) => {
      const { blocks, path } = retainers.find(({ retainedBytes }) => retainedBytes === bytes);
      return [blocks, ...path.map((step) => step.name)];
    };
    assert.deepEqual(row(40_200), [1, "static scene", "Circle"]);
    assert.deepEqual(row(40_000), [1, "static scene", "Circle", "makePixels(unsigned long)"]);
    assert.deepEqual(row(3333), [1, "static cursor", "makePixels(unsigned long)"]);
    assert.deepEqual(row(100 * 24), [100, "static list", "makeNode()"]);
    assert.deepEqual(row(600), [2, "JS handles to Tile", "Tile"]);
    assert.equal(row(4444)[1], "(possibly held by JavaScript)");

    const sprite = retainers.find(({ name }) => /__shared_ptr_emplace<Sprite/.test(name));
    assert.equal(sprite.path[0].name, "JS handles to Sprite (freed only by garbage collection)");
    assert.match(namesOf(sprite), /notify/);
    assert.deepEqual(totals.unreachable, { blocks: 1, bytes: 7777 });
    assert.match(namesOf(unreachable[0]), /loseChild\(\);makePixels/);
    assert.ok(!readFileSync(file).includes("a secret"));
  });
}

test("unreachable blocks of one name are told apart by stack", async () => {
  const instance = await start(graph());
  instance.loseTwo();
  instance.emheap.mark("lost", { heapGraph: true });
  const { unreachable } = await ask(["retainers", saved(instance)]);
  assert.deepEqual(
    unreachable.map((row) => [row.retainedBytes, /loseChild/.test(namesOf(row))]),
    [
      [7777, true],
      [11, false],
    ],
  );
});

test("the graph in sql and in words, from `emheap run`", async () => {
  const folder = newFolder();
  writeFileSync(`${folder}/build.mjs`, "export default (app) => app.build(100000);");
  const file = `${folder}/run.emheap`;
  const run = await emheap([
    "run",
    (await graph()).script,
    "--scenario",
    `${folder}/build.mjs`,
    "--out",
    file,
  ]);
  assert.equal(run.status, 0, run.stderr);
  assert.match(
    (await emheap(["retainers", file])).stdout,
    /2,400,000 bytes retained by 100,000 × makeNode\(\)\n {2}path to the largest:\n +static list/,
  );
  assert.deepEqual(await sql(file, "SELECT * FROM types WHERE name LIKE 'makePixels%'"), [
    {
      name: "makePixels(unsigned long)",
      count: 3,
      size: 40_000 + 3333 + 7777,
      reachable_count: 2,
      reachable_size: 43_333,
    },
  ]);
  const query =
    "SELECT roots.name, offset, b.size FROM roots JOIN blocks a ON a.dominator_id = roots.id JOIN refs ON from_id = a.id JOIN blocks b ON b.id = to_id WHERE a.type = 'Circle'";
  assert.deepEqual(await sql(file, query), [{ name: "static scene", offset: 4, size: 40_000 }]);
  await emheap(["export", file, "--out", `${folder}/a.heapsnapshot`]);
  assert.equal(
    (await loadInDevTools(readFileSync(`${folder}/a.heapsnapshot`))).classNamed("Circle").maxRet,
    40_200,
  );
});

test("collectHeapDump opens in DevTools' own loader, and leaves the heap alone", async () => {
  const instance = await populated(graph());
  const counters = () => {
    const {
      stackTop: _,
      stackTopWatermark: __,
      ...rest
    } = JSON.parse(instance.emheap.getSnapshotJson());
    return rest;
  };
  const before = counters();
  const first = await loadInDevTools(await instance.emheap.collectHeapDump());
  assert.deepEqual(counters(), before);
  const circle = first.classNamed("Circle");
  assert.deepEqual([circle.count, circle.self, circle.maxRet], [1, 200, 40_200]);
  assert.deepEqual(first.retainersOf(circle.idxs[0]), ["+0x0 in static scene"]);
  assert.deepEqual(first.allocationStackOf(circle.idxs[0]).slice(0, 2), [
    "operator new(unsigned long)",
    "build(int)",
  ]);

  instance.kept[0].delete();
  instance.kept.push(new instance.Tile(), new instance.Tile(), new instance.Tile());
  const second = await loadInDevTools(await instance.emheap.collectHeapDump());
  assert.deepEqual(second.comparedWith(first), { Tile: { added: 3, removed: 1 } });
});

test("a graph under threads", async () => {
  const flags = ["-O2", "-pthread", "-sPTHREAD_POOL_SIZE=5", "-sEXIT_RUNTIME"];
  const loaded = await loadInDevTools(
    readFileSync(await record(await build("threads.c", { flags }), [], "a.heaptimeline")),
  );
  assert.equal(loaded.classNamed("make").self, 777 + 3003);
});

test("under sampling it refuses, and says why", async () => {
  const instance = await start(
    build("library.c", { flags: AS_MODULE, options: "sample=1KB:banner=false" }),
  );
  await assert.rejects(
    instance.emheap.collectHeapDump(),
    /needs every block.*Link without sample=/,
  );
  assert.throws(() => instance.emheap.mark("x", { heapGraph: true }), /needs every block/);
  await assertBadInput(["retainers", saved(instance)], /no heap graph.*without sample=/);
});

test("stack drift, files, val handles and embind objects fail the check", async () => {
  const instance = await start(graph());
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
  const file = saved(instance);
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

test("a build has only the probes for what it links", async () => {
  const text = readFileSync((await build("library.c")).script, "utf8");
  assert.doesNotMatch(text, /emheapProbe(Files|WebGl|Values|Handles)/);
  assert.match(readFileSync((await linkGraph("-O1")).script, "utf8"), /emheapProbeHandles/);
});
