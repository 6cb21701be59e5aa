import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { edited, LOSE, steady } from "../helpers/apps.js";
import { build, PROGRAMS } from "../helpers/build.js";
import { ask, record, rowsOfStacks, saved, succeedWith } from "../helpers/cli.js";

test("diff shows what was allocated and what was freed", async () => {
  const change = await ask(["diff", await steady(), "--from", "cycle:2", "--to", "cycle:5"]);
  assert.deepEqual([change.net, change.allocated, change.freed], [48, 48 + 15_000, 15_000]);
  assert.deepEqual(rowsOfStacks(change, "net"), [[LOSE, 48]]);
  const closing = await ask(["diff", await edited(), "--from", "edited"]);
  assert.deepEqual(rowsOfStacks(closing, "net", "allocated", "freed"), [
    ["main;edit;make_document;malloc", -1000, 2000, 3000],
  ]);
});

test("diff --alive-at counts what was born between two marks and outlives a third", async () => {
  const between = ["diff", await edited(), "--from", "opened", "--to", "edited", "--alive-at"];
  assert.equal((await ask([...between, "edited"])).liveBytes, 5000);
  assert.deepEqual(rowsOfStacks(await ask([...between, "3"]), "liveBytes", "liveBlocks"), [
    ["main;edit;make_document;malloc", 3000, 3],
  ]);
  const { stdout } = await succeedWith([...between, "3"]);
  assert.ok(stdout.includes("closed \"'<b>") && !stdout.includes("\x1b"), stdout);
});

test("diff works across builds whose lines and addresses have moved", async () => {
  const source = saved(
    "moved.c",
    `\n\n\nint padding[999] = {1};\n${readFileSync(`${PROGRAMS}/cycles.c`)}`,
  );
  const other = await build(source, { flags: ["-O0", "-g", `-I${PROGRAMS}`] });
  const change = await ask(["diff", await steady(), await record(other, ["steady", 13])]);
  assert.deepEqual(rowsOfStacks(change, "net"), [[LOSE, 48]]);
});
