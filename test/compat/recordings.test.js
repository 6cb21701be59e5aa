// Each recording that the release saved opens whole. The programs that made them are also linked
// again, by the package under test, and their new recordings must pass the same checks.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { record, saved } from "./recordings/record.js";
import * as editor from "./support/editor.js";
import { ask } from "./support/emheap.js";
import {
  assertHas,
  atLeast,
  between,
  isText,
  isTextList,
  KB,
  MB,
  only,
  stackThrough,
  sum,
  through,
} from "./support/expect.js";
import { GRAPH_TABLES, readRecording } from "./support/recording.js";

const { CYCLES, FRAMES, LEAK, MARKS, METRICS } = editor;
const CYCLE_MARKS = ["cycles-start", ...Array(CYCLES).fill("cycle")];

function testSavedAndNew(story, title, check) {
  test(`${story}, saved: ${title}`, () => check(saved(`${story}.emheap`)));
  test(`${story}, recorded now: ${title}`, async () => check(await record(story)));
}

/** Tells the editor's stacks apart by the function and the line that allocate. */
const isStack = (name) => (frames) =>
  frames[1].name === FRAMES[name][1].name && frames[1].line === FRAMES[name][1].line;

function assertAccountsAddUp(recording) {
  for (const { id, live_bytes } of recording.snapshots) {
    const accounts = recording.accountsAt(id);
    assertHas(accounts, { liveBlocks: live_bytes, stack: 64 * KB });
    assert.equal(sum(Object.values(accounts)), recording.countersAt(id).memoryBytes);
  }
}

/** Every metric of every stack at every snapshot, and the heap graph at "closed". */
async function assertEditor(file, labels, leaks = true) {
  const recording = await readRecording(file, GRAPH_TABLES, ["--at", "closed"]);
  assert.deepEqual(recording.labels, labels);
  for (const { id, live_bytes } of recording.snapshots) {
    const total = (key) => editor.totalAt(id, key, leaks);
    for (const [metric, key] of Object.entries(METRICS)) {
      assert.equal(recording.valueAt(id, metric), total(key), `${metric} at ${id}`);
      for (const [name, metrics] of Object.entries(editor.metricsAt(id, leaks))) {
        const value = recording.valueAt(id, metric, isStack(name));
        assert.equal(value, metrics[key], `${metric} of ${name} at ${id}`);
      }
    }
    assert.equal(live_bytes, total("liveBytes"));
    assertHas(recording.countersAt(id), {
      liveBytes: total("liveBytes"),
      liveBlocks: total("liveBlocks"),
      peakBytes: total("peakBytes"),
      totalBytes: total("totalBytes"),
      temporaryBlocks: total("temporaryBlocks"),
      totalTimesMallocCalled: total("totalBlocks"),
      totalTimesFreeCalled: total("totalBlocks") - total("liveBlocks"),
      totalTimesReallocCalled: id >= MARKS.length ? 1 : 0,
    });
    assertHas(recording.accountsAt(id), { otherSbrk: 8192, unexplained: 0 });
  }
  assertAccountsAddUp(recording);
  const lost = leaks ? Array(CYCLES).fill(`unreachable ${LEAK}`) : [];
  assert.deepEqual(recording.blocks.map(({ reach, size }) => `${reach} ${size}`).sort(), [
    ...["reachable 1000", "reachable 1000", "reachable 200", "reachable 70"],
    ...lost,
  ]);
  return recording;
}

test("the saved files are as the release wrote them", () => {
  const lines = readFileSync(saved("SHA256SUMS"), "utf8").trim().split("\n");
  assert.equal(lines.length, 14);
  for (const [hash, name] of lines.map((line) => line.split("  "))) {
    const bytes = readFileSync(saved(name));
    assert.equal(createHash("sha256").update(bytes).digest("hex"), hash, name);
  }
});

testSavedAndNew("leaky", "snapshots, lines, JavaScript callers, heaps and graphs", async (file) => {
  const recording = await assertEditor(file, [...MARKS, "exit"]);
  const stacks = [...new Set(recording.changes.map(({ stack_id }) => stack_id))];
  for (const name of Object.keys(editor.METRICS_AT_END)) {
    assertHas(only(stacks.map(recording.framesOf), isStack(name)), FRAMES[name]);
  }
  assertHas(await ask(["top", file, "--heap", "glyphs"]), {
    stacks: [{ liveBytes: 6 * 32, totalBlocks: 10, peakBytes: 10 * 32, frames: FRAMES.glyphs }],
    warnings: [],
  });
  assertHas(await ask(["top", file, "--heap", "sbrk"]), {
    stacks: [{ liveBytes: 8192, liveBlocks: 1, frames: FRAMES.scratch }],
  });
  assertHas(await ask(["retainers", file, "--at", "opened"]), {
    totals: { reachable: { blocks: 5, bytes: editor.OPENED }, unreachable: { blocks: 0 } },
  });
});

test("clean, saved: the same with no leak", () =>
  assertEditor(saved("clean.emheap"), [...MARKS, "exit"], false));

test("a recording that was downloaded", () =>
  assertEditor(saved("download.emheap"), [...MARKS, "export"]));

test("a file that was cut off opens up to its last whole snapshot, with a warning", async () => {
  await assertEditor(saved("cut-off.emheap"), MARKS);
  assertHas(await ask(["top", saved("cut-off.emheap")]), { warnings: isTextList });
});

testSavedAndNew("threads", "each thread's stacks, and a mark from a thread", async (file) => {
  const recording = await readRecording(file, GRAPH_TABLES);
  assert.deepEqual(recording.labels, ["decoded", "joined", "exit"]);
  assert.equal(recording.settings.threads, "true");
  const filledBy = (snapshot, thread) =>
    recording.valueAt(snapshot, "live-bytes", (frames) => {
      const root = frames.at(-1);
      return frames[1].name === "fill" && root.kind === "thread" && root.name === thread;
    });
  const filled = (snapshot) =>
    ["main thread", "thread 1", "thread 2"].map((thread) => filledBy(snapshot, thread));
  assert.deepEqual(filled(1), [10 * 100, 20 * 200, 0]);
  assert.deepEqual(filled(2), [10 * 100, 20 * 200, 30 * 300]);
  assertHas(only(recording.types, { name: "fill" }), { count: 60, size: 1000 + 4000 + 9000 });
});

testSavedAndNew("outside", "figures from outside malloc, and C++ types", async (file) => {
  const outside = "snapshot_id kind name value";
  const recording = await readRecording(file, { ...GRAPH_TABLES, outside });
  assert.deepEqual(recording.labels, [...CYCLE_MARKS, "drawn", "exit"]);
  for (let cycle = 1; cycle <= CYCLES; cycle++) {
    const rows = recording.outside.filter((row) => row.snapshot_id === cycle + 1);
    for (const expected of [
      { kind: "stack", value: 32 * cycle },
      { kind: "file", name: `/logs/${cycle}.txt`, value: 300 },
      { kind: "folder", name: "/logs/", value: 300 * cycle },
      { kind: "files", value: cycle },
      { kind: "webgl", name: "textures", value: 2 * cycle },
      { kind: "val", value: cycle },
      { kind: "embind", name: "Tile", value: cycle },
      { kind: "smart", name: "Sprite", value: cycle },
    ]) {
      assertHas(only(rows, { kind: expected.kind }), expected);
    }
  }
  assertHas(only(recording.types, { name: "Circle" }), { count: 1, reachable_size: 40 });
  assertHas(only(recording.types, { name: "Tile" }), { count: 10, reachable_size: 10 * 64 });
  const heldByScript = only(recording.blocks, { size: 77 });
  assertHas(heldByScript, { reach: "possiblyHeldByJavaScript" });
  assertHas(only(recording.types, { name: heldByScript.type }), { reachable_size: 77 });
  assertHas(recording.framesOf(only(recording.blocks, { type: "Circle" }).stack_id).slice(0, 3), [
    { name: /^operator new/, kind: "allocator" },
    { name: "select_circle()", kind: "wasm" },
    { name: /^emscripten::/, kind: "library" },
  ]);
});

testSavedAndNew("high-water", "the growth of the memory, and a column", async (file) => {
  const frames = [
    { name: "malloc" },
    { name: "load_video" },
    { name: "m", kind: "script", file: "bundle.min.js", line: 1, column: 2021 },
    { name: "high-water" },
  ];
  const memory = await ask(["memory", file]);
  assertHas(memory, {
    snapshot: { number: 2, label: "exit" },
    peakBytes: 20 * MB,
    accounts: { liveBlocks: 0, freeInHeap: between(20 * MB, 21 * MB) },
    memoryGrowths: [
      {
        timeMs: atLeast(0),
        previousBytes: between(16 * MB, memory.memoryBytes - 4 * MB),
        memoryBytes: memory.memoryBytes,
        requestedBytes: 20 * MB,
        frames,
      },
    ],
    heapGrowth: [{ bytes: between(20 * MB, 21 * MB), times: 1, largestRequest: 20 * MB, frames }],
  });
});

testSavedAndNew("fragmented", "the holes, what pins them, and the map", async (file) => {
  const { accounts, survey, pins } = await ask(["memory", file]);
  // A block of 1,000 bytes takes 1,008 with its header.
  assertHas(accounts, { liveBlocks: 10_000 * 1000, allocatorOverhead: 10_000 * 8 });
  assertHas(only(survey.holes, { minSize: 512 }), {
    maxSize: 1023,
    count: between(9999, 10_001),
    bytes: between(9999 * 1000, 10_001 * 1008),
  });
  assertHas(stackThrough(pins, "make_survivor"), { bytes: between(9_990_000, 10_100_000) });
  const { start, cellSize, cells } = survey.map;
  assertHas({ start, cellSize }, { start: atLeast(64 * KB), cellSize: atLeast(20_000_000 / 512) });
  const mapped = (use) => sum(cells.map((cell) => cell[use]));
  assertHas(["used", "free", "sbrk", "tables"].map(mapped), [
    between(10_000_000, 10_080_000),
    between(10_000_000, 10_200_000),
    0,
    0,
  ]);
});

testSavedAndNew("out-of-memory", "the snapshot at the failure", async (file) => {
  const recording = await readRecording(file);
  assert.deepEqual(recording.labels, ["out-of-memory", ...CYCLE_MARKS, "exit"]);
  for (const { id } of recording.snapshots) {
    assert.equal(recording.valueAt(id, "live-bytes", through("load_video")), 3 * MB);
  }
  assertAccountsAddUp(recording);
});

test("sampled, saved: estimates, with a warning", async () => {
  const result = await ask(["top", saved("sampled.emheap"), "--metric", "total-bytes"]);
  // Some 2,200 samples for each stack put one standard deviation at 2%.
  const near = (value) => between(0.9 * value, 1.1 * value);
  const totals = { totalBytes: near(10_000 * 1000), totalBlocks: near(10_000) };
  assertHas(result, { stackCount: 2, warnings: isTextList });
  assertHas(stackThrough(result.stacks, "make_scratch"), { ...totals, liveBytes: 0 });
  assertHas(stackThrough(result.stacks, "make_survivor"), {
    ...totals,
    liveBytes: totals.totalBytes,
  });
  const recording = await readRecording(saved("sampled.emheap"));
  assertHas(recording, { labels: ["exit"], settings: { sample: 4 * KB, emheap: isText } });
  assertHas(recording.countersAt(1), { sampleBytes: 4 * KB, liveBytes: totals.totalBytes });
});

test("untracked, saved: what the budget had room for, and what it had not", async () => {
  const recording = await readRecording(saved("untracked.emheap"));
  const { liveBlocks, untrackedBlocks, untrackedBytes } = recording.countersAt(1);
  assertHas(untrackedBlocks, between(1, 19_999));
  assert.equal(liveBlocks + untrackedBlocks, 20_000);
  assert.equal(recording.valueAt(1, "live-bytes", through("hoard")) + untrackedBytes, 20_000_000);
  assert.equal(recording.settings.budget, 256 * KB);
});

/** Counts the records of one kind, by the format that the release's manual gives. */
function countRecords(bytes, kind) {
  let count = 0;
  for (let at = 12; at < bytes.length; at += 10 + bytes.readUInt32LE(at + 1)) {
    if (bytes[at] === kind.charCodeAt(0)) count++;
  }
  return count;
}

test("interval, saved: every automatic snapshot", async () => {
  const file = saved("interval.emheap");
  const recording = await readRecording(file);
  const automatic = Array(countRecords(readFileSync(file), "A")).fill(null);
  assert.deepEqual(recording.labels, [...automatic, "exit"]);
  assert.equal(recording.settings.interval, 20);
  const levels = recording.snapshots.slice(0, -1).map(({ id, live_bytes }) => {
    assert.equal(recording.valueAt(id, "live-bytes", through("load_video")), live_bytes);
    return live_bytes;
  });
  assert.deepEqual([...new Set(levels)], [1 * MB, 2 * MB, 3 * MB]);
  assertAccountsAddUp(recording);
});
