// emheap sql: each table and view, and each of its columns. The test of the recordings has the
// values of `changes`, `counters`, `accounts` and `outside`.
import assert from "node:assert/strict";
import { test } from "node:test";
import { saved } from "./recordings/record.js";
import * as editor from "./support/editor.js";
import { ask, emheap } from "./support/emheap.js";
import { assertHas, atLeast, isNumber, isText, MB, only, sum } from "./support/expect.js";
import { GRAPH_TABLES, readRecording } from "./support/recording.js";

const { FRAMES, LEAK, OPENED } = editor;
const LEAKY = saved("leaky.emheap");
const METRIC_COLUMNS = Object.entries(editor.METRICS).map(([metric, key]) => [
  metric.replace("-", "_"),
  key,
]);

const tables = await readRecording(
  LEAKY,
  {
    ...GRAPH_TABLES,
    stacks: `id parent_id frame_id ${METRIC_COLUMNS.map(([name]) => `${name} cumulative_${name}`).join(" ")}`,
    summary_tree:
      "id parent_id name mapping_name source_file line_number self_size cumulative_size self_alloc_size cumulative_alloc_size",
    sizes: "snapshot_id min_size max_size live_bytes live_blocks total_bytes total_blocks",
    survivors: "stack_id born_after born_by live_bytes live_blocks",
  },
  ["--at", "closed"],
);

/** The node of the call tree whose frame is in `name`, beneath one in `parent`. */
const nodeOf = (name, parent) =>
  only(tables.stacks, ({ id }) => {
    const frames = tables.framesOf(id);
    return frames[0].name === name && frames[1]?.name === parent;
  });

test("frames", () => {
  const { file, line } = FRAMES.undo[1];
  assertHas(only(tables.frames, { id: nodeOf("forget_undo", "edit").frame_id }), {
    kind: "wasm",
    mapping_name: "wasm",
    source_file: file,
    line_number: line,
  });
  assertHas(only(tables.frames, { id: nodeOf("onEdit", "repeat").frame_id }), {
    kind: "script",
    mapping_name: "js",
    source_file: "stories.js",
    line_number: FRAMES.undo[3].line,
  });
});

test("stacks", () => {
  const { spelling, undo } = editor.METRICS_AT_END;
  for (const [column, key] of METRIC_COLUMNS) {
    const cumulative = `cumulative_${column}`;
    assertHas(nodeOf("calloc", "forget_undo"), { [column]: undo[key], [cumulative]: undo[key] });
    assertHas(nodeOf("onEdit", "repeat"), { [column]: 0, [cumulative]: undo[key] + spelling[key] });
  }
  assertHas(nodeOf("leaky", undefined), { parent_id: null });
});

test("summary_tree", () => {
  const caller = only(tables.summary_tree, { name: "add_page" });
  const { file, line } = FRAMES.pages[1];
  const cumulative = { cumulative_size: 2000, cumulative_alloc_size: 3000 };
  assertHas(caller, { mapping_name: "wasm", source_file: file, line_number: line });
  assertHas(caller, { ...cumulative, self_size: 0, self_alloc_size: 0 });
  assertHas(only(tables.summary_tree, { parent_id: caller.id }), {
    ...cumulative,
    name: "calloc",
    self_size: 2000,
    self_alloc_size: 3000,
  });
  assertHas(only(tables.summary_tree, { name: "onEdit" }), { mapping_name: "js" });
});

test("snapshots", () => {
  assertHas(tables.snapshots[4], {
    id: 5,
    time_ms: isNumber,
    label: "cycle",
    live_bytes: OPENED + 3 * LEAK,
    highest_bytes: OPENED + 2 * LEAK + 5000,
  });
});

test("counters and accounts have each of their names", () => {
  const counters = `liveBytes liveBlocks peakBytes totalBytes temporaryBlocks totalTimesMallocCalled
    totalTimesFreeCalled totalTimesReallocCalled allocationSiteCount memoryBytes freeMemory
    totalMemoryUsedByHeap totalStaticMemory sbrkValue stackBase stackMax stackTop stackTopWatermark
    stackMismatches untrackedBlocks untrackedBytes profilerMemory misuses sampleBytes`;
  const accounts = `staticData stack liveBlocks allocatorOverhead freeInHeap otherSbrk neverUsed
    profilerTables unexplained`;
  for (const name of counters.split(/\s+/)) assertHas(tables.countersAt(1)[name], atLeast(0), name);
  for (const name of accounts.split(/\s+/)) assertHas(tables.accountsAt(1)[name], atLeast(0), name);
  const { stackBase, stackMax, sbrkValue, memoryBytes } = tables.countersAt(1);
  assertHas(tables.accountsAt(1), {
    stack: stackBase - stackMax,
    neverUsed: memoryBytes - sbrkValue,
  });
});

test("sizes", () => {
  assertHas(only(tables.sizes, { snapshot_id: 13, min_size: 512 }), {
    max_size: 1023,
    live_bytes: 2000,
    live_blocks: 2,
    total_bytes: 3000,
    total_blocks: 3,
  });
});

test("survivors", () => {
  const from = ({ id }) => tables.survivors.filter(({ stack_id }) => stack_id === id);
  assertHas(from(nodeOf("calloc", "add_page")), [
    { born_after: 0, born_by: 1, live_bytes: 2000, live_blocks: 2 },
  ]);
  const lost = from(nodeOf("calloc", "forget_undo"));
  assertHas(only(lost, { born_by: 7 }), { born_after: 6, live_bytes: LEAK, live_blocks: 1 });
  assert.equal(sum(lost.map(({ live_bytes }) => live_bytes)), 10 * LEAK);
});

test("settings", () => {
  assertHas(tables.settings, {
    emheap: "0.1.0",
    emscripten: /^4\.0\.9/,
    program: "app",
    allocator: "dlmalloc",
    optimization: "0",
    threads: "false",
    memory64: "false",
    memoryCanGrow: "false",
    stacks: "stamped",
    callers: "all",
    interval: 0,
    budget: 32 * MB,
    sample: 0,
    startTime: isNumber,
  });
});

test("blocks, roots, refs and types", () => {
  // The variable `document` points at one page, and that points at the other.
  const root = only(tables.roots, ({ name }) => /document/.test(name));
  const [first, second] = [2000, 1000].map((retained_size) =>
    only(tables.blocks, { retained_size }),
  );
  const page = { type: "add_page", reach: "reachable", size: 1000 };
  const stack_id = nodeOf("calloc", "add_page").id;
  assertHas(root, { name: isText, retained_size: 2000 });
  assertHas(first, { ...page, stack_id, parent_id: root.id, dominator_id: root.id });
  assertHas(second, { ...page, stack_id, parent_id: first.id, dominator_id: first.id });
  // They were allocated one after the other, and each has a header of 8 bytes.
  assert.equal(first.address - second.address, 1008);
  assertHas(only(tables.refs, { from_id: root.id }), { to_id: first.id, offset: 0 });
  assertHas(only(tables.refs, { from_id: first.id }), { to_id: second.id, offset: 8 });
  for (const type of [
    { name: "add_page", count: 2, size: 2000, reachable_count: 2, reachable_size: 2000 },
    { name: "forget_undo", count: 10, size: 10 * LEAK, reachable_count: 0, reachable_size: 0 },
  ]) {
    assertHas(only(tables.types, { name: type.name }), type);
  }
});

test("--at and the filters, and a table in place of JSON", async () => {
  const query = "SELECT sum(self_size) AS live FROM summary_tree";
  const flags = ["--at", "opened", "--focus", "open_document", "--ignore", "add_page"];
  assert.deepEqual(await ask(["sql", LEAKY, query, ...flags]), [{ live: 100 + 70 }]);
  const threads = ["sql", saved("threads.emheap"), query, "--thread", "thread 1"];
  assert.deepEqual(await ask(threads), [{ live: 20 * 200 }]);
  assert.match((await emheap(["sql", LEAKY, query, "--heap", "glyphs"])).stdout, /live\W+192\b/);
});
