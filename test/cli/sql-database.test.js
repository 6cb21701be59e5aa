// `emheap sql` fills exactly the tables that a query opens.
import assert from "node:assert/strict";
import { test } from "node:test";
import { runQuery } from "../../js/cli/sql-database.js";
import { TABLES } from "../../js/cli/sql-tables.js";

/** Gives every table one row of 1s, and returns the query's rows and which tables were filled. */
async function query(t, text) {
  const filled = [];
  for (const [name, table] of Object.entries(TABLES)) {
    t.mock.method(table, "rows", () => {
      filled.push(name);
      return [table.columns.map(() => 1)];
    });
  }
  const { rows } = await runQuery(text, {});
  return { rows, filled: filled.sort() };
}

// A query, the one value that it gives, and the tables that it needs.
for (const [text, value, ...tables] of [
  ["SELECT count(*) FROM frames", 1, "frames"],
  ["SELECT count(*) FROM summary_tree", 1, "frames", "stacks"],
  ["SELECT count FROM types", 1, "blocks"],
  ["SELECT (SELECT id FROM roots) + (SELECT to_id FROM refs)", 2, "refs", "roots"],
  // Names in every form
  ['SELECT count(*) FROM main."FrAmEs", [ROOTS], `refs`', 1, "frames", "refs", "roots"],
  ["SELECT count(*) FROM 'frames'", 1, "frames"],
  // Words that only look like a table
  ["SELECT 'blocks'", "blocks"],
  ["SELECT 7 blocks", 7],
  ["SELECT survivors FROM (SELECT 7 AS survivors)", 7],
  ["SELECT changes()", 0],
  ["WITH blocks AS (SELECT 7) SELECT * FROM blocks", 7],
  ["CREATE TEMP TABLE blocks AS SELECT 7; SELECT * FROM blocks", 7],
  ["SELECT 7 -- not blocks\n /* nor survivors */", 7],
  // Text that could hide a table
  ["-- it's a comment\nSELECT count(*) FROM frames WHERE name != 'x'", 1, "frames"],
  ["SELECT count(*) FROM -- as\nframes", 1, "frames"],
  ["WITH RECURSIVE up AS (SELECT id FROM stacks) SELECT count(*) FROM up", 1, "stacks"],
  // Only the index is opened.
  ["SELECT parent_id FROM stacks INDEXED BY stacks_by_parent WHERE parent_id = 1", 1, "stacks"],
  // Several statements
  ["SELECT 7;; /* ; */ ; -- ;\n SELECT count(*) FROM frames;;", 1, "frames"],
  ["CREATE VIEW mine AS SELECT * FROM roots; SELECT count(*) FROM mine", 1, "roots"],
  ["CREATE TABLE mine AS SELECT * FROM roots; SELECT count(*) FROM mine", 1, "roots"],
  ["CREATE INDEX mine ON refs (to_id); SELECT to_id FROM refs INDEXED BY mine", 1, "refs"],
  ["ALTER TABLE roots RENAME TO mine; SELECT count(*) FROM mine", 1, "roots"],
  ["DROP TABLE settings; VACUUM; SELECT count(*) FROM refs", 1, "refs"],
  ["BEGIN; DELETE FROM refs; ROLLBACK; SELECT count(*) FROM refs", 1, "refs"],
  ["CREATE VIEW mine AS SELECT * FROM refs; BEGIN; ROLLBACK; SELECT count(*) FROM mine", 1, "refs"],
  ["UPDATE refs SET to_id = 7 RETURNING to_id", 7, "refs"],
  [
    "CREATE TABLE mine (id NOT NULL); INSERT INTO mine SELECT max(id) FROM roots; SELECT count(*) FROM mine, refs",
    1,
    "refs",
    "roots",
  ],
  // The schema, and maintenance
  ["SELECT count(*) FROM sqlite_master WHERE name IN ('blocks', 'stacks_by_parent')", 2],
  ["SELECT count(*) FROM pragma_table_info('refs')", 3],
  ["PRAGMA table_info(blocks); PRAGMA integrity_check", "ok"],
  ["PRAGMA query_only = 1; SELECT count(*) FROM frames", 1, "frames"],
  ["ANALYZE; SELECT count(*) FROM frames", 1, "frames"],
  ["EXPLAIN QUERY PLAN SELECT * FROM blocks; SELECT count(*) FROM frames", 1, "frames"],
]) {
  test(text.replaceAll("\n", "\\n"), async (t) => {
    assert.deepEqual(await query(t, text), { rows: [[value]], filled: tables });
  });
}

test("a query that does not compile is reported with SQLite's reason", async (t) => {
  await assert.rejects(query(t, "SELECT 1; SELECT * FROM nowhere"), /no such table: nowhere/);
});
