import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { graphApp, populatedGraph, threadsApp } from "../helpers/apps.js";
import { record } from "../helpers/cli.js";
import { loadInDevTools } from "../helpers/devtools.js";

test("collectHeapDump opens in DevTools' own loader, and leaves the heap alone", async () => {
  const instance = await populatedGraph(graphApp());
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
  const loaded = await loadInDevTools(
    readFileSync(await record(await threadsApp(), [], "a.heaptimeline")),
  );
  assert.equal(loaded.classNamed("make").self, 777 + 3003);
});
