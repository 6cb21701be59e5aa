// The commands read the speedscope and PerfView files that the release downloaded, and Uno's.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { saved } from "./recordings/record.js";
import { FRAMES, LEAKY_END, METRICS_AT_END } from "./support/editor.js";
import { ask } from "./support/emheap.js";
import { assertHas } from "./support/expect.js";
import { newFolder } from "./support/process.js";

const SPEEDSCOPE = saved("download.speedscope");
const PERFVIEW = saved("download.perfview");

// These formats keep no line for each call, and a script's place may be in its name.
const namesOf = (stack) => FRAMES[stack].map(({ name }) => ({ name: new RegExp(`^${name}\\b`) }));

test("a speedscope file has every metric of every stack, and every heap", async () => {
  const { stacks } = await ask(["top", SPEEDSCOPE, "--metric", "total-bytes"]);
  const { spelling, pages, undo, newClipboard } = METRICS_AT_END;
  assertHas(stacks, [
    { ...spelling, frames: namesOf("spelling") },
    { ...pages, frames: namesOf("pages") },
    { ...undo, frames: namesOf("undo") },
    { ...newClipboard, frames: namesOf("newClipboard") },
    // The first clipboard and the title come from two lines of one function.
    { liveBytes: 70, totalBytes: 100 + 70, totalBlocks: 2, frames: namesOf("title") },
  ]);
  assertHas(await ask(["top", SPEEDSCOPE, "--heap", "glyphs"]), {
    stacks: [{ liveBytes: 6 * 32, totalBytes: 10 * 32, frames: namesOf("glyphs") }],
  });
});

test("a PerfView file has the live bytes of every stack", async () => {
  assertHas(await ask(["top", PERFVIEW]), {
    total: LEAKY_END,
    stacks: ["pages", "undo", "newClipboard", "title"].map((name) => ({
      liveBytes: METRICS_AT_END[name].liveBytes,
      frames: namesOf(name),
    })),
  });
});

test("a file's name, byte order mark, encoding and indentation make no difference", async () => {
  const indented = (file) => `\ufeff${JSON.stringify(JSON.parse(readFileSync(file)), null, 4)}`;
  const cwd = newFolder({
    "a.txt": Buffer.from(indented(SPEEDSCOPE), "utf16le"),
    "b.emheap": indented(PERFVIEW),
  });
  for (const name of ["a.txt", "b.emheap"]) {
    assert.equal((await ask(["top", name], { cwd })).total, LEAKY_END);
  }
});

test("the files of Uno's profiler", async () => {
  const names = ["run", "g_new", "dlmalloc"];
  const profile = { type: "sampled", name: "Native Memory Allocations", unit: "bytes" };
  const cwd = newFolder({
    "a.json": JSON.stringify({ Samples: [{ Stack: names.toReversed(), Metric: 300 }] }),
    "b.json": JSON.stringify({
      shared: { frames: names.map((name) => ({ name })) },
      profiles: [{ ...profile, samples: [[0, 1, 2]], weights: [700] }],
    }),
  });
  assertHas(await ask(["diff", "a.json", "b.json"], { cwd }), {
    stacks: [{ net: 700 - 300, frames: names.toReversed().map((name) => ({ name })) }],
  });
});
