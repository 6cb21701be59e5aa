// emheap.h: its calls, its results and the fields of emheap_stats, beside the counters' JS keys.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  APP_SOURCE,
  callWithText,
  countersOf,
  linkApp,
  outputOf,
  startApp,
  statsOf,
} from "./support/app.js";
import { ask, newProject, readTables } from "./support/emheap.js";
import { assertHas, atLeast, between, KB, MB } from "./support/expect.js";
import { assertExport, EXTENSIONS } from "./support/formats.js";
import { emcc, portFlag } from "./support/link.js";
import { newFolder, run } from "./support/process.js";

// app.c asserts these as it is compiled.
const [OK, NOT_LINKED, UNKNOWN_FORMAT, WRITE_FAILED, BUSY] = [0, -1, -2, -3, -4];

// One object file, compiled with no flag, is linked with the flag and without it.
const project = newProject();
await emcc(["-c", APP_SOURCE, "-I", "node_modules/emheap/include", "-o", "app.o"], project);
const object = join(project, "app.o");
const profiled = await linkApp([portFlag("banner=false")], {}, object);
const plain = await linkApp([], {}, object);

async function appWith3000Bytes() {
  const app = await startApp(profiled);
  app._take_many(3, 1000);
  return app;
}

function writeRecording(app) {
  const path = join(newFolder(), "run.emheap");
  assert.equal(callWithText(app, "write_file", path), OK);
  return path;
}

test("every field of emheap_stats, in its place, and every counter", async () => {
  const app = await startApp(profiled);
  const first = app._take(1000);
  app._give_back(app._take(30_000));
  app._take_on_deep_stack(500);
  app._resize(first, 2000);
  app._pool_take(29, 0, 8); // No heap has this handle.

  const [base, end, programBreak] = [app._stack_base(), app._stack_end(), app._program_break()];
  const memory = app.HEAPU8.length;
  // In the order of the struct: the field, its key in JS, and its value.
  const rows = [
    ["live_bytes", "liveBytes", 500 + 2000],
    ["live_blocks", "liveBlocks", 2],
    ["peak_bytes", "peakBytes", 1000 + 30_000],
    ["total_bytes", "totalBytes", 1000 + 30_000 + 500 + 2000],
    ["total_blocks", "totalTimesMallocCalled", 4],
    ["freed_blocks", "totalTimesFreeCalled", 2],
    ["temporary_blocks", "temporaryBlocks", 1],
    ["realloc_calls", "totalTimesReallocCalled", 1],
    ["allocation_sites", "allocationSiteCount", 4],
    ["memory_bytes", "memoryBytes", memory],
    ["heap_bytes", "totalMemoryUsedByHeap", between(31_000, 128 * KB)],
    ["free_bytes", "freeMemory", (free) => between(28_000, 128 * KB)(free - memory + programBreak)],
    ["static_bytes", "totalStaticMemory", between(1 * MB, 2 * MB)],
    ["sbrk_value", "sbrkValue", programBreak],
    ["stack_base", "stackBase", base],
    ["stack_max", "stackMax", end],
    ["stack_top", "stackTop", between(base - 8 * KB, base)],
    ["stack_watermark", "stackTopWatermark", between(base - 20_000 - 8 * KB, base - 20_000)],
    ["stack_mismatches", "stackMismatches", 0],
    ["untracked_blocks", "untrackedBlocks", 0],
    ["untracked_bytes", "untrackedBytes", 0],
    ["profiler_bytes", "profilerMemory", between(1, 32 * MB)],
    ["misuses", "misuses", 1],
    ["sample_bytes", "sampleBytes", 0],
  ];
  const { result, fields, offsets } = statsOf(app);
  const counters = countersOf(app);
  assert.equal(result, OK);
  for (const [i, [field, key, expected]] of rows.entries()) {
    assert.equal(offsets[field], 8 * i, field);
    assertHas(fields[field], expected, field);
    assertHas(counters[key], expected, key);
  }
  assertHas(counters, { totalMemoryAllocated: 2500, pagePreRunIsFinished: true });
});

test("emheap_read_stats writes no more than the size that it is given", async () => {
  const untouched = Number(0x0101010101010101n);
  assertHas(statsOf(await appWith3000Bytes(), 16), {
    result: OK,
    fields: { live_bytes: 3000, live_blocks: 3, peak_bytes: untouched },
  });
});

test("emheap_mark adds a snapshot, with a label of up to 1,023 bytes", async () => {
  const app = await appWith3000Bytes();
  const longest = "x".repeat(1023);
  callWithText(app, "mark", "größe");
  app._take(50);
  callWithText(app, "mark", longest);
  assertHas(await readTables(writeRecording(app), { snapshots: "label live_bytes" }), {
    snapshots: [
      { label: "größe", live_bytes: 3000 },
      { label: longest, live_bytes: 3050 },
      { label: "export", live_bytes: 3050 },
    ],
  });
});

test("emheap_write picks the format by the extension", async () => {
  const app = await appWith3000Bytes();
  const folder = newFolder();
  for (const [format, extension] of [
    ...Object.entries(EXTENSIONS),
    ["heapsnapshot", ".heaptimeline"],
  ]) {
    const path = join(folder, `heap${extension}`);
    assert.equal(callWithText(app, "write_file", path), OK);
    await assertExport(format, readFileSync(path), { take_many: 3000 });
  }
  assert.equal(callWithText(app, "write_file", join(folder, "heap.unknown")), UNKNOWN_FORMAT);
  assert.equal(callWithText(app, "write_file", join(folder, "missing/heap.pb")), WRITE_FAILED);
});

test("emheap_export streams each format to the sink, and NULL means speedscope", async () => {
  const app = await appWith3000Bytes();
  for (const format of [...Object.keys(EXTENSIONS), null]) {
    assert.equal(callWithText(app, "export_to_output", format), OK);
    await assertExport(format ?? "speedscope", outputOf(app), { take_many: 3000 });
  }
  assert.equal(callWithText(app, "export_to_output", "unknown"), UNKNOWN_FORMAT);
  assert.equal(app._export_to_full_sink(), WRITE_FAILED);
  assert.equal(app._export_within_export(), BUSY);
});

test("a custom heap is reported apart from malloc's", async () => {
  const app = await appWith3000Bytes();
  const register = (name) => callWithText(app, "register_heap", name);
  const heap = register("tiles");
  assert.equal(register("tiles"), heap);
  assert.notEqual(register("sounds"), heap);
  for (const slot of [0, 1, 2, -1]) app._pool_take(heap, slot, 64); // -1 stands for NULL.
  for (const slot of [1, -1]) app._pool_give_back(heap, slot);
  assertHas(countersOf(app), { liveBytes: 3000, totalBytes: 3000, misuses: 0 });
  const { stacks } = await ask(["top", writeRecording(app), "--heap", "tiles"]);
  assertHas(stacks, [{ liveBytes: 2 * 64, totalBytes: 3 * 64 }]);
  assertHas(stacks[0].frames.slice(0, 2), [{ name: "tiles", kind: "heap" }, { name: "pool_take" }]);
});

test("there can be 31 custom heaps", async () => {
  const app = await startApp(profiled);
  const handles = Array.from({ length: 31 }, (_, i) => callWithText(app, "register_heap", `h${i}`));
  assertHas([...new Set(handles)], Array(31).fill(atLeast(0)));
});

test("without the flag, the calls do nothing", async () => {
  const app = await startApp(plain);
  const folder = newFolder();
  app._take(100);
  callWithText(app, "mark", "cycle");
  app._pool_take(1, 0, 64);
  app._pool_give_back(1, 0);
  assert.equal(callWithText(app, "register_heap", "tiles"), NOT_LINKED);
  assert.equal(callWithText(app, "export_to_output", "speedscope"), NOT_LINKED);
  assert.equal(callWithText(app, "write_file", join(folder, "heap.pb")), NOT_LINKED);
  assert.deepEqual(readdirSync(folder), []);
  const { result, fields } = statsOf(app);
  assert.deepEqual([result, ...new Set(Object.values(fields))], [NOT_LINKED, 0]);
});

test("the header builds natively, as C++", async () => {
  const cwd = newProject({
    "main.cpp": `#include <emheap.h>
      int main() { emheap_mark("cycle"); return emheap_write("a.pb") == EMHEAP_NOT_LINKED ? 7 : 0; }`,
  });
  await run("c++", ["main.cpp", "-I", "node_modules/emheap/include", "-o", "main"], { cwd });
  await run(join(cwd, "main"), [], { cwd, status: 7 });
});
