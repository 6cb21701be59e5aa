// emheap export.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { saved } from "./recordings/record.js";
import { FRAMES, LEAK } from "./support/editor.js";
import { emheap } from "./support/emheap.js";
import { assertHas, only } from "./support/expect.js";
import {
  assertExport,
  bytesThrough,
  EXTENSIONS,
  parseJson,
  readPerfetto,
  readPprof,
  readSpeedscope,
} from "./support/formats.js";
import { newFolder } from "./support/process.js";

async function exportAs(extension, flags = [], story = "leaky") {
  const out = join(newFolder(), `out${extension}`);
  await emheap(["export", saved(`${story}.emheap`), "--out", out, ...flags]);
  return readFileSync(out);
}

// What a format holds beside malloc's live bytes.
const MORE = {
  speedscope(bytes) {
    const { profiles, shared } = parseJson(bytes);
    const glyphs = profiles.findIndex(({ name }) => /glyphs/.test(name));
    assert.equal(bytesThrough(readSpeedscope(bytes, glyphs), "load_font"), 6 * 32);
    const { file, line } = FRAMES.undo[1];
    assertHas(only(shared.frames, { name: "forget_undo" }), { file, line });
  },
  pprof(bytes) {
    assert.equal(bytesThrough(readPprof(bytes, "glyphs.inuse_space"), "load_font"), 6 * 32);
    assertHas(only(readPprof(bytes), { bytes: 10 * LEAK }), { lines: { 1: FRAMES.undo[1].line } });
  },
  perfetto(bytes) {
    const lost = readPerfetto(bytes).map((dump) => bytesThrough(dump, "forget_undo") / LEAK);
    assert.deepEqual(lost, [0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10]);
  },
};

for (const [format, extension] of [
  ...Object.entries(EXTENSIONS),
  ["heapsnapshot", ".heaptimeline"],
]) {
  test(`--out FILE${extension}`, async () => {
    const bytes = await exportAs(extension);
    await assertExport(format, bytes, { add_page: 2000, forget_undo: 10 * LEAK, close_page: 200 });
    MORE[format]?.(bytes);
  });
}

test("--at, --metric, --focus and --ignore", async () => {
  const flags = ["--at", "cycle:3", "--metric", "total-bytes", "--focus", "^edit$"];
  await assertExport("collapsed", await exportAs(".folded", [...flags, "--ignore", "undo"]), {
    check_spelling: 3 * 5000,
    forget_undo: 0,
    add_page: 0,
  });
});

test("--heap and --thread, and pprof's label for the thread", async () => {
  const glyphs = await exportAs(".folded", ["--heap", "glyphs"]);
  await assertExport("collapsed", glyphs, { load_font: 6 * 32, add_page: 0 });
  const thread = await exportAs(".pb", ["--thread", "thread 2"], "threads");
  assertHas(readPprof(thread), [{ bytes: 30 * 300, labels: { thread: "thread 2" } }]);
});
