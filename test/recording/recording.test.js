// What a recording keeps, how large it gets, and that old and cut-off ones open.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { cyclesApp } from "../helpers/apps.js";
import { build, executeNode, newFolder, PROGRAMS, ROOT, succeedInNode } from "../helpers/build.js";
import { ask, emheap, namesOf, record, sql } from "../helpers/cli.js";
import { matrixTest, test } from "../helpers/variants.js";

test("the recording of each released format version opens, whole", async () => {
  const names = readdirSync(`${ROOT}test/recordings`);
  assert.ok(names.includes("version-1.emheap"));
  for (const name of names) {
    // Each is `cycles hidden 5`, linked with -O1 -g, from `emheap run --interval 0`.
    const file = `${ROOT}test/recordings/${name}`;
    const { checks, warnings } = await ask(["check", file], 1);
    const [stack] = checks[0].stacks;
    assert.deepEqual(
      [namesOf(stack), stack.bytesPerCycle, warnings],
      ["main;one_cycle;lose;malloc", 16, []],
    );
    assert.match(stack.frames[1].file, /cycles\.c$/);
    const alive = await ask([
      "diff",
      file,
      "--from",
      "cycle:1",
      "--to",
      "cycle:3",
      "--alive-at",
      "cycle:5",
    ]);
    assert.equal(alive.liveBytes, 32);
    assert.equal((await ask(["top", file])).total, 95 * 500 + 5 * 16);
    assert.equal((await ask(["memory", file])).accounts.liveBlocks, 95 * 500 + 5 * 16);
    const { totals } = await ask(["retainers", file]);
    // A stale pointer in `shrinking` has the address of one of the five that were lost.
    assert.deepEqual(totals.unreachable, { blocks: 4, bytes: 4 * 16 });
  }
});

test("ten million events take no more room than ten", async () => {
  const [few, many] = [
    await record(await cyclesApp(), ["events", 5]),
    await record(await cyclesApp(), ["events", 5e6]),
  ];
  assert.equal((await ask(["top", many, "--metric", "total-blocks"])).total, 5e6);
  assert.ok(statSync(many).size < statSync(few).size + 100);
});

test("interval works inside one long call, loses no peak, and lets the process end", async () => {
  const file = await record(await build("cycles.c", { options: "interval=5" }), ["spike", 500]);
  const [row] = await sql(file, "SELECT count(*) AS n FROM snapshots WHERE label IS NULL");
  assert.ok(row.n >= 3, `${row.n}`);
  assert.ok((await sql(file, "SELECT * FROM snapshots WHERE highest_bytes = 5000000")).length > 0);
});

test("a file that was cut off opens up to its last whole snapshot, with a warning", async () => {
  const killed = `${newFolder()}/killed.emheap`;
  await assert.rejects(
    executeNode([(await cyclesApp()).script, "killed", "4"], {
      env: { EMHEAP_OUT: killed },
    }),
    { signal: "SIGKILL" },
  );
  assert.match((await emheap(["top", killed])).stderr, /cut off.*up to snapshot 4/);
  const bytes = readFileSync(killed);
  for (const torn of [
    bytes.subarray(0, -1),
    bytes.subarray(0, -30),
    Buffer.concat([bytes.subarray(0, -30), Buffer.alloc(99)]),
  ]) {
    writeFileSync(killed, torn);
    const { snapshot, total, warnings } = await ask(["top", killed]);
    assert.deepEqual([snapshot.number, total, warnings.length], [3, 50_000, 1]);
  }
});

matrixTest("automatic snapshots are thinned, and marks and peaks are kept", async () => {
  const library = await build("library.c", {
    flags: ["-O2", "-sMODULARIZE"],
    options: "interval=1",
  });
  await succeedInNode([`${PROGRAMS}/hours.cjs`, library.script], {
    cwd: library.folder,
  });
  const file = `${library.folder}/hours.emheap`;
  assert.deepEqual(await sql(file, "SELECT count(*) AS n FROM snapshots WHERE label IS NULL"), [
    { n: 1000 },
  ]);
  const marks = await sql(file, "SELECT live_bytes FROM snapshots WHERE label = 'hour'");
  assert.deepEqual(
    marks.map((row) => row.live_bytes),
    [1, 2, 3, 4, 5].map((hour) => hour * 600 * 8),
  );
  assert.equal((await ask(["top", file, "--at", "hour:3"])).total, 3 * 600 * 8);
  assert.deepEqual(await sql(file, "SELECT max(highest_bytes) AS bytes FROM snapshots"), [
    { bytes: 1e6 + 700 * 8 },
  ]);
});

test("threads' marks reach the recording", async () => {
  const flags = ["-O2", "-pthread", "-sPROXY_TO_PTHREAD", "-sEXIT_RUNTIME"];
  const file = await record(await build("cycles.c", { flags }), ["steady", 10]);
  const { checks } = await ask(["check", file], 1);
  assert.deepEqual([checks[0].cycles, checks[0].value], [9, 16]);
});
