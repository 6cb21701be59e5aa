import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { cyclesApp, LOSE } from "../helpers/apps.js";
import { ask, record, rowsOfStacks, saved } from "../helpers/cli.js";

test("two files from the hotkey find a leak, however they were saved", async () => {
  for (const name of ["a.speedscope.json", "a.PerfView.json"]) {
    const before = await record(await cyclesApp(), ["steady", 2], name);
    const text = readFileSync(await record(await cyclesApp(), ["steady", 7], name), "utf8");
    const indented = JSON.stringify(JSON.parse(text), null, "\t").replaceAll("\n", "\r\n");
    for (const content of [
      text,
      `\ufeff${indented}`,
      Buffer.from(`\ufeff${indented}`, "utf16le"),
    ]) {
      assert.deepEqual(
        rowsOfStacks(await ask(["diff", before, saved("a (1).json", content)]), "net"),
        [[LOSE, 80]],
      );
    }
  }
});

test("Uno's files", async () => {
  const perfview = (bytes) =>
    JSON.stringify({ Samples: [{ Stack: ["dlmalloc", "g_new", "run"], Metric: bytes }] }, null, 2);
  const speedscope = {
    shared: { frames: ["run", "g_new", "dlmalloc"].map((name) => ({ name })) },
    profiles: [
      {
        type: "sampled",
        name: "Native Memory Allocations",
        unit: "bytes",
        samples: [[0, 1, 2]],
        weights: [700],
      },
    ],
  };
  const change = await ask([
    "diff",
    saved("a.json", perfview(300)),
    saved("b.json", JSON.stringify(speedscope)),
  ]);
  assert.deepEqual(rowsOfStacks(change, "net"), [["run;g_new;dlmalloc", 400]]);
});
