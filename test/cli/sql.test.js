import assert from "node:assert/strict";
import { test } from "node:test";
import { edited, steady } from "../helpers/apps.js";
import { sql } from "../helpers/cli.js";
import { placeOf } from "../helpers/profile.js";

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
