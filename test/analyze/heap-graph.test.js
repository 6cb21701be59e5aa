import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import {
  buildGraphApp,
  graphApp,
  instantiate,
  populatedGraph,
  recordingOf,
} from "../helpers/apps.js";
import { build, newFolder } from "../helpers/build.js";
import { ask, assertBadInput, emheap, namesOf, sql } from "../helpers/cli.js";
import { loadInDevTools } from "../helpers/devtools.js";
import { AS_MODULE } from "../helpers/engines.js";

for (const [name, app] of Object.entries({
  "-O2": graphApp,
  "-O0 -g": () => buildGraphApp("-O0", "-g"),
  "--closure 1": () => buildGraphApp("-O2", "--closure=1"),
})) {
  test(`retained sizes, paths and names: ${name}`, async () => {
    const instance = await populatedGraph(app());
    instance.emheap.mark("full", { heapGraph: true });
    const file = recordingOf(instance);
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
  const instance = await instantiate(graphApp());
  instance.loseTwo();
  instance.emheap.mark("lost", { heapGraph: true });
  const { unreachable } = await ask(["retainers", recordingOf(instance)]);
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
    (await graphApp()).script,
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

test("under sampling it refuses, and says why", async () => {
  const instance = await instantiate(
    build("library.c", { flags: AS_MODULE, options: "sample=1KB:banner=false" }),
  );
  await assert.rejects(
    instance.emheap.collectHeapDump(),
    /needs every block.*Link without sample=/,
  );
  assert.throws(() => instance.emheap.mark("x", { heapGraph: true }), /needs every block/);
  await assertBadInput(["retainers", recordingOf(instance)], /no heap graph.*without sample=/);
});
