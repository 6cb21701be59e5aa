// What `check` says of the garbage that waited for a finalizer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { instantiate, libraryApp, recordingOf, steady } from "../helpers/apps.js";
import { ask, rowsOfStacks, saved, succeedWith } from "../helpers/cli.js";

test("each collection's garbage, and each stack's most", async () => {
  const app = await instantiate(libraryApp());
  const leak = (size) => app._leak(size);
  const collect = (label, blocks, meanwhile) => {
    app.emheap.mark("before-collection");
    for (const block of blocks) app._release(block);
    meanwhile?.();
    app.emheap.mark(label);
  };
  const small = (count) => Array.from({ length: count }, () => leak(100));
  const large = (size) => leak(size);
  // An earlier series is left out.
  collect("cycles-start", [leak(90_000)]);
  for (const [count, size] of [
    [3, 1000],
    [0, 0],
    [7, 800],
    [1, 0],
  ]) {
    // Neither what the app frees by itself, nor what it gains during a collection, counts.
    app._release(leak(50_000));
    let gained;
    collect("cycle", [...small(count), size && large(size)], () => {
      gained = leak(20_000);
    });
    app._release(gained);
  }
  // The recording ends in the middle of this collection.
  app.emheap.mark("before-collection");
  const file = recordingOf(app);

  const { passed, garbage } = await ask(["check", file]);
  assert.ok(passed);
  assert.deepEqual(
    garbage.collections.map(({ bytes }) => bytes),
    [1300, 0, 1500, 100, 0],
  );
  assert.deepEqual([garbage.mostBytes, garbage.stackCount], [1500, 2]);
  assert.deepEqual(rowsOfStacks(garbage, "bytes", "blocks"), [
    ["leak;make;malloc", 1000, 1],
    ["leak;make;malloc", 700, 7],
  ]);
  assert.match(
    (await succeedWith(["check", file])).stdout,
    /^note Up to 1,500 bytes waited for a finalizer, at 3 of 5 .*up to 700 bytes in 7 blocks.*small/ms,
  );
  const suppressions = ["--suppressions", saved("leaks.txt", "leak:^large$")];
  assert.equal((await ask(["check", file, ...suppressions])).garbage.mostBytes, 700);
});

test("a recording with no forced collection has no garbage", async () => {
  assert.ok(!("garbage" in (await ask(["check", await steady()], 1))));
});
