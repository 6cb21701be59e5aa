// Runs a query in an SQLite database that holds the tables of sql-tables.js.
//
// Only the tables that the query opens are filled: some are large, and some cannot be made from every
// recording. SQLite says which those are. EXPLAIN lists a statement's bytecode, where each table or
// index that it opens appears as the number of its root page (https://sqlite.org/opcode.html).
import { createRequire } from "node:module";
import { InputError } from "../analysis/errors.js";
import { TABLES, VIEWS } from "./sql-tables.js";

/** @typedef {import("sql.js").Database} Database */

// These have the root page in p2, and in p3 the database, where 0 is the main one.
const OPEN_OPCODES = ["OpenRead", "OpenWrite", "ReopenIdx"];
// With this flag in p5, p2 is a register instead: the statement is creating the table.
const P2_IS_REGISTER = 0x10;
// PRAGMA integrity_check and ANALYZE open every table, but need no rows. VACUUM would move the root
// pages. So these are not rehearsed.
const MAINTENANCE_OPCODES = ["IntegrityCk", "LoadAnalysis", "Vacuum"];
// SQLite leaves these at the start of a statement's text, but takes no semicolon after EXPLAIN.
const LEADING_BLANKS = /^(?:[\s;]|--[^\n]*|\/\*.*?\*\/)*/s;

/** @param {Database} database */
function createSchema(database) {
  for (const [name, { columns }] of Object.entries(TABLES))
    database.run(`CREATE TABLE ${name} (${columns})`);
  for (const [name, text] of Object.entries(VIEWS)) database.run(`CREATE VIEW ${name} AS ${text}`);
}

/** @param {Database} database */
function createIndexes(database) {
  database.run("CREATE INDEX stacks_by_parent ON stacks (parent_id)");
}

/**
 * A statement's bytecode.
 * @param {Database} database
 * @param {string} statement
 */
function explain(database, statement) {
  const text = statement.replace(LEADING_BLANKS, "");
  // The user's own EXPLAIN reads no rows, and cannot be explained again.
  if (/^EXPLAIN\b/i.test(text)) return [];
  const rows = database.exec(`EXPLAIN ${text}`)[0]?.values ?? [];
  return rows.map(([, opcode, , p2, p3, , p5]) => ({
    opcode: String(opcode),
    p2,
    p3,
    p5: Number(p5),
  }));
}

/**
 * Rehearses the query on empty tables, and returns the names of those that it opens.
 * @param {Database} database a new one, which this closes
 * @param {string} query
 */
function findTablesOpened(database, query) {
  createSchema(database);
  createIndexes(database);
  const [{ values }] = database.exec("SELECT rootpage, tbl_name FROM sqlite_master");
  const tableAt = new Map(values.map(([page, name]) => [page, name]));
  const opened = new Set();
  try {
    for (const statement of database.iterateStatements(query)) {
      const bytecode = explain(database, statement.getSQL());
      if (bytecode.some(({ opcode }) => MAINTENANCE_OPCODES.includes(opcode))) continue;
      for (const { opcode, p2, p3, p5 } of bytecode) {
        if (OPEN_OPCODES.includes(opcode) && p3 === 0 && !(p5 & P2_IS_REGISTER))
          opened.add(tableAt.get(p2));
      }
      try {
        // A statement with no result may create something that a later one names.
        if (statement.getColumnNames().length === 0) statement.step();
      } catch {
        // It may fail only for lack of rows, so the later statements still count.
      }
    }
  } catch {
    // The statement does not compile. The real run stops there too, and reports why.
  }
  database.close();
  return Object.keys(TABLES).filter((name) => opened.has(name));
}

/**
 * @param {Database} database
 * @param {string} name
 * @param {import("./sql-tables.js").Source} source
 */
function fillTable(database, name, source) {
  const { columns, rows } = TABLES[name];
  const insert = database.prepare(`INSERT INTO ${name} VALUES (${columns.map(() => "?")})`);
  for (const row of rows(source)) insert.run(row);
  insert.free();
}

/**
 * @param {Database} database
 * @param {string} query
 */
function execute(database, query) {
  let result = {
    columns: /** @type {string[]} */ ([]),
    rows: /** @type {import("sql.js").SqlValue[][]} */ ([]),
  };
  try {
    for (const statement of database.iterateStatements(query)) {
      const rows = [];
      while (statement.step()) rows.push(statement.get());
      const columns = statement.getColumnNames();
      if (columns.length > 0) result = { columns, rows };
    }
  } catch (error) {
    const names = Object.keys({ ...TABLES, ...VIEWS }).join(", ");
    throw new InputError(
      `the query failed: ${/** @type {Error} */ (error).message ?? error}. The tables are ${names}.`,
    );
  }
  if (result.columns.length === 0)
    throw new InputError("the query has no result. Start it with SELECT.");
  return result;
}

/**
 * Returns the result of the query's last statement that has columns.
 * @param {string} query
 * @param {import("./sql-tables.js").Source} source
 */
export async function runQuery(query, source) {
  /** @type {import("sql.js").InitSqlJsStatic} */
  const initSqlJs = createRequire(import.meta.url)("../../dist/sql-wasm.cjs");
  const { Database } = await initSqlJs();
  const needed = findTablesOpened(new Database(), query);
  const database = new Database();
  database.run("BEGIN");
  createSchema(database);
  for (const name of needed) fillTable(database, name, source);
  // An index is quicker to build once than to update for each row.
  createIndexes(database);
  database.run("COMMIT");
  return execute(database, query);
}
