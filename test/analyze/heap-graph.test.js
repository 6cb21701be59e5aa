// `emheap retainers`: who holds each block, from a heap graph.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import {
  buildGraphApp,
  graphApp,
  instantiate,
  populatedGraph,
  recordingOf,
} from "../helpers/apps.js";
import { AS_MODULE, build, newFolder } from "../helpers/build.js";
import {
  ask,
  assertBadInput,
  emheap,
  exported,
  namesOf,
  sql,
  succeedWith,
} from "../helpers/cli.js";
import { loadInDevTools } from "../helpers/devtools.js";
import { test, testVariants } from "../helpers/variants.js";

testVariants(
  "retained sizes, paths and names",
  { flags: { test: ["-O2"], matrix: ["-O0 -g", "-O2 --closure=1"] } },
  async ({ flags }) => {
    const instance = await populatedGraph(buildGraphApp(...flags.split(" ")));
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
    // The graph has the blocks' addresses and edges, and none of their content.
    assert.ok(Buffer.from(instance.HEAPU8.buffer).includes("a secret"));
    assert.ok(!readFileSync(file).includes("a secret"));
  },
);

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
  await succeedWith([
    "run",
    (await graphApp()).script,
    "--scenario",
    `${folder}/build.mjs`,
    "--out",
    file,
  ]);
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
  const snapshot = await loadInDevTools(readFileSync(await exported(file, "a.heapsnapshot")));
  assert.equal(snapshot.classNamed("Circle").maxRet, 40_200);
});

test("under sampling a heap graph is refused, with the reason", async () => {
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
