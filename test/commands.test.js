// top, diff, export and sql.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import protobuf from "protobufjs";
import { build, newFolder, PROGRAMS } from "./helpers/build.js";
import { ask, assertBadInput, emheap, namesOf, once, record, sql } from "./helpers/cli.js";
import { pprofTop } from "./helpers/pprof.js";
import { Profile, placeOf } from "./helpers/profile.js";

const app = once(() => build("cycles.c", { flags: ["-O1", "-g"], options: "" }));
const steady = once(async () => record(await app(), ["steady", 10]));
const edited = once(async () => record(await app(), ["edit"]));
const rows = ({ stacks }, ...keys) => stacks.map((s) => [namesOf(s), ...keys.map((key) => s[key])]);
const [LOSE, CACHE, CHURN] = ["lose", "fill_cache", "churn"].map(
  (f) => `main;one_cycle;${f};malloc`,
);

function saved(name, content) {
  const path = `${newFolder()}/${name}`;
  writeFileSync(path, content);
  return path;
}

async function exported(file, name, ...flags) {
  const out = `${newFolder()}/${name}`;
  const { status, stderr } = await emheap(["export", file, "--out", out, ...flags]);
  assert.equal(status, 0, stderr);
  return out;
}

test("top: metrics, marks, filters and lines", async () => {
  const top = async (...flags) => rows(await ask(["top", await steady(), ...flags]), "value");
  assert.deepEqual(await top(), [
    [CACHE, 50_000],
    [LOSE, 160],
  ]);
  for (const mark of ["cycle:3", "3"])
    assert.deepEqual(await top("--at", mark, "--focus", "^lo"), [[LOSE, 48]]);
  assert.deepEqual(await top("--metric", "temporary-blocks", "--at", "cycle"), [[CHURN, 500]]);
  assert.deepEqual(await top("--ignore", "cache"), [[LOSE, 160]]);
  const { stdout } = await emheap(["top", await steady()]);
  assert.match(stdout, /50,000 +100 +99\.7% +malloc/);
  assert.ok(stdout.includes(`one_cycle (${placeOf("cycles.c", "lose(16)")})`));
});

test("top: heaps and threads", async () => {
  const pools = await record(await build("pools.c"));
  assert.equal((await ask(["top", pools])).total, 100_000);
  assert.equal((await ask(["top", pools, "--heap", "glyphs"])).total, 75);
  await assertBadInput(["top", pools, "--heap", "x"], /The heaps are: malloc, nodes "α", glyphs/);
  const flags = ["-O2", "-pthread", "-sPTHREAD_POOL_SIZE=5", "-sEXIT_RUNTIME"];
  const threads = await record(await build("threads.c", { flags }));
  assert.equal((await ask(["top", threads, "--focus", "^make$"])).total, 777 + 3003);
  assert.equal(
    (await ask(["top", threads, "--focus", "^make$", "--thread", "main thread"])).total,
    777,
  );
});

test("diff shows what was allocated and what was freed", async () => {
  const change = await ask(["diff", await steady(), "--from", "cycle:2", "--to", "cycle:5"]);
  assert.deepEqual([change.net, change.allocated, change.freed], [48, 48 + 15_000, 15_000]);
  assert.deepEqual(rows(change, "net"), [[LOSE, 48]]);
  const closing = await ask(["diff", await edited(), "--from", "edited"]);
  assert.deepEqual(rows(closing, "net", "allocated", "freed"), [
    ["main;edit;make_document;malloc", -1000, 2000, 3000],
  ]);
});

test("diff --alive-at counts what was born between two marks and outlives a third", async () => {
  const between = ["diff", await edited(), "--from", "opened", "--to", "edited", "--alive-at"];
  assert.equal((await ask([...between, "edited"])).liveBytes, 5000);
  assert.deepEqual(rows(await ask([...between, "3"]), "liveBytes", "liveBlocks"), [
    ["main;edit;make_document;malloc", 3000, 3],
  ]);
  assert.ok(!(await emheap([...between, "3"])).stdout.includes("\x1b"));
});

test("diff works across builds whose lines and addresses have moved", async () => {
  const source = saved(
    "moved.c",
    `\n\n\nint padding[999] = {1};\n${readFileSync(`${PROGRAMS}/cycles.c`)}`,
  );
  const other = await build(source, { flags: ["-O0", "-g", `-I${PROGRAMS}`], options: "" });
  const change = await ask(["diff", await steady(), await record(other, ["steady", 13])]);
  assert.deepEqual(rows(change, "net"), [[LOSE, 48]]);
});

test("two files from the hotkey find a leak, however they were saved", async () => {
  for (const name of ["a.speedscope.json", "a.PerfView.json"]) {
    const before = await record(await app(), ["steady", 2], name);
    const text = readFileSync(await record(await app(), ["steady", 7], name), "utf8");
    const indented = JSON.stringify(JSON.parse(text), null, "\t").replaceAll("\n", "\r\n");
    for (const content of [
      text,
      `\ufeff${indented}`,
      Buffer.from(`\ufeff${indented}`, "utf16le"),
    ]) {
      assert.deepEqual(rows(await ask(["diff", before, saved("a (1).json", content)]), "net"), [
        [LOSE, 80],
      ]);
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
  assert.deepEqual(rows(change, "net"), [["run;g_new;dlmalloc", 400]]);
});

test("export writes what the real readers read", async () => {
  const file = await steady();
  const profile = new Profile(
    readFileSync(await exported(file, "a.speedscope.json", "--at", "cycle:2")),
  );
  assert.deepEqual(
    [...profile.stacks()],
    [
      [CACHE, 50_000],
      [LOSE, 32],
    ],
  );
  assert.equal((await pprofTop(await exported(file, "a.pb"))).get("lose").all, 160);
  const folded = await exported(file, "a.folded", "--metric", "total-blocks", "--focus", "churn");
  assert.match(readFileSync(folded, "utf8"), /^[^\n]*main;one_cycle;churn;malloc 500\n$/);
  assert.deepEqual(readFileSync(await exported(file, "copy.emheap")), readFileSync(file));
});

test("the Perfetto export has every snapshot", async () => {
  const { root } = protobuf.parse(
    readFileSync(new URL("helpers/perfetto.proto", import.meta.url), "utf8"),
  );
  for (const file of [
    await exported(await steady(), "a.pftrace"),
    await record(await app(), ["steady", 10], "a.pftrace"),
  ]) {
    const [first, ...packets] = root.lookupType("Trace").decode(readFileSync(file)).packet;
    assert.deepEqual(
      [first.sequenceFlags, ...first.clockSnapshot.clocks.map((c) => c.clockId)],
      [1, 6, 4],
    );
    const lost = packets.map(
      ({ profilePacket: { index, strings, frames, callstacks, processDumps } }, i) => {
        const find = (list, id) => list.find(({ iid }) => iid === id);
        const stackOf = ({ callstackId }) =>
          find(callstacks, callstackId)
            .frameIds.map((id) => find(strings, find(frames, id).functionNameId).str)
            .join(";");
        assert.deepEqual([index, processDumps[0].heapName], [i, "libc.malloc"]);
        const [churn, lose] = [CHURN, LOSE].map((end) =>
          processDumps[0].samples.find((s) => stackOf(s).endsWith(end)),
        );
        assert.deepEqual(
          [churn.selfFreed, churn.freeCount],
          [5000 * lose.allocCount, 50 * lose.allocCount],
        );
        return lose.selfAllocated - lose.selfFreed;
      },
    );
    assert.deepEqual(lost, [16, 32, 48, 64, 80, 96, 112, 128, 144, 160, 160]);
  }
});

test("sql", async () => {
  const file = await steady();
  const [row, ...others] = await sql(file, "SELECT * FROM summary_tree WHERE name = 'lose'");
  assert.deepEqual(others, []);
  const { id, parent_id, source_file, line_number, ...figures } = row;
  assert.equal(
    `${source_file.replace(/.*\//, "")}:${line_number}`,
    placeOf("cycles.c", "void *lose"),
  );
  assert.deepEqual(figures, {
    name: "lose",
    mapping_name: "wasm",
    self_size: 0,
    cumulative_size: 160,
    self_alloc_size: 0,
    cumulative_alloc_size: 160,
  });
  const values = async (...query) => (await sql(...query)).map(Object.values);
  assert.deepEqual(
    await values(
      file,
      `SELECT name, self_size FROM summary_tree WHERE parent_id = ${id} OR id = ${parent_id} ORDER BY 2`,
    ),
    [
      ["one_cycle", 0],
      ["malloc", 160],
    ],
  );
  assert.deepEqual(
    await values(
      file,
      "SELECT label, value FROM snapshots JOIN counters ON id = snapshot_id WHERE name = 'liveBlocks' AND id > 9",
    ),
    [
      ["cycle", 110],
      ["exit", 110],
    ],
  );
  assert.deepEqual(
    await values(
      file,
      "SELECT min_size, max_size, live_blocks, total_blocks FROM sizes WHERE snapshot_id = 2",
    ),
    [
      [16, 31, 2, 2],
      [64, 127, 0, 100],
      [256, 511, 100, 100],
    ],
  );
  assert.deepEqual(
    await values(
      file,
      "SELECT sum(change) FROM changes WHERE metric = 'live-bytes' AND snapshot_id = 2",
    ),
    [[16]],
  );
  assert.deepEqual(await values(file, "SELECT value FROM settings WHERE name = 'allocator'"), [
    ["dlmalloc"],
  ]);
  assert.deepEqual(
    await values(await edited(), "SELECT born_by, live_blocks FROM survivors ORDER BY 1"),
    [
      [1, 1],
      [2, 3],
      [3, 2],
    ],
  );
  assert.deepEqual(await values(await edited(), "SELECT label FROM snapshots WHERE id = 3"), [
    ["closed \"'<b>\x1b"],
  ]);
});

test("bad input exits 2 with the cause, and loses nothing", async () => {
  const file = await steady();
  const bytes = readFileSync(file);
  const changed = (at, value) => saved("a.emheap", Buffer.from(bytes).fill(value, at, at + 1));
  const kept = saved("kept.pb", "precious");
  const cases = [
    [["top", "missing.emheap"], /missing.emheap: there is no such file/],
    [["top", newFolder()], /it is a folder/],
    [["top", saved("a.emheap", "")], /it is empty/],
    [["top", saved("a.json", '{"name": "x"}')], /not a heap profile/],
    [["top", (await app()).wasm], /not a heap profile/],
    [["top", saved("a.json", '{"Samples": [')], /ends too soon/],
    [["top", saved("a.json", `{"a":${"[".repeat(1e6)}`)], /nests over 64 deep/],
    [["top", changed(8, 9)], /version 9, and this emheap reads up to version 1/],
    [["top", changed(200, bytes[200] ^ 1)], /damaged, in the record at byte \d+/],
    [["top", file, "--focus", "("], /--focus: Invalid regular expression/],
    [["top", file, "--at", "cycle:11"], /Its marks are: cycle:1 to cycle:10, exit/],
    [["top", file, "--metric", "size"], /live-bytes, live-blocks/],
    [["check", file, "--max-live", "lots"], /--max-live cannot be "lots"/],
    [["diff", file], /two files, or one file and --from/],
    [["sql", file, "SELECT * FROM nowhere"], /no such table: nowhere. The tables are/],
    [["export", file, "--out", `${newFolder()}/a.bmp`], /names no known format/],
    [["export", file, "--out", file], /is an input too/],
    [["export", file, "--out", `${newFolder()}/missing/a.pb`], /Check that its folder exists/],
    [["export", changed(200, bytes[200] ^ 1), "--out", kept], /damaged/],
  ];
  for (const [parameters, message] of cases) await assertBadInput(parameters, message);
  assert.equal(readFileSync(kept, "utf8"), "precious");
  assert.deepEqual(readdirSync(kept.replace("kept.pb", "")), ["kept.pb"]);
  assert.deepEqual(readFileSync(file), bytes);
});

test("each command's help has examples", async () => {
  const commands = [...(await emheap(["--help"])).stdout.matchAll(/^ {2}(?!help)([a-z]+) /gm)];
  assert.ok(commands.length >= 7);
  for (const [, name] of commands) {
    assert.match(
      (await emheap([name, "--help"])).stdout,
      new RegExp(`Examples?:\\n.*emheap ${name}`),
    );
  }
});
