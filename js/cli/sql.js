import { createRequire } from "node:module";
import { printable } from "../analysis/describe.js";
import { InputError } from "../analysis/errors.js";
import { openFiles } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { addExamples, addFilterOptions, atOption } from "./options.js";
import { printJson, printTable, printWarnings } from "./print.js";
import { TABLES, VIEWS } from "./sql-tables.js";

/**
 * Some tables are large, so only those that the query could reach are filled.
 * @param {import("sql.js").Database} database
 * @param {string} query
 * @param {import("./sql-tables.js").Source} source
 */
function fill(database, query, source) {
  /** @type {(name: string, text: string) => boolean} */
  const mentions = (name, text) =>
    new RegExp(`(?<!\\bAS\\s+)\\b${name}\\b`, "i").test(text.replace(/'[^']*'/g, ""));
  const reached = [
    query,
    ...Object.entries(VIEWS).flatMap(([name, text]) => (mentions(name, query) ? text : [])),
  ].join(" ");
  database.run("BEGIN");
  for (const [name, { columns, rows }] of Object.entries(TABLES)) {
    database.run(`CREATE TABLE ${name} (${columns})`);
    const insert = database.prepare(`INSERT INTO ${name} VALUES (${columns.map(() => "?")})`);
    for (const row of mentions(name, reached) ? rows(source) : []) insert.run(row);
    insert.free();
  }
  for (const [name, text] of Object.entries(VIEWS)) database.run(`CREATE VIEW ${name} AS ${text}`);
  database.run("CREATE INDEX stacks_by_parent ON stacks (parent_id); COMMIT");
}

/**
 * The result of the last statement that has columns.
 * @param {import("sql.js").Database} database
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
 * @param {string} path
 * @param {string} query
 * @param {import("../analysis/types.js").Filter & {at?: string, json?: boolean}} options
 */
async function sql(path, query, options) {
  const [file] = openFiles(path);
  ProfileFile.checkFilter(options, [file]);
  const snapshot = file.find(options.at);
  /** @type {import("sql.js").InitSqlJsStatic} */
  const initSqlJs = createRequire(import.meta.url)("../../dist/sql-wasm.cjs");
  const database = new (await initSqlJs()).Database();
  fill(database, query, {
    file,
    snapshot,
    ask: (ask) => file.ask({ ask, view: file.view(snapshot.number, options) }),
    askGraph: (ask) =>
      file.ask({ ask, view: file.view(file.findGraph(options.at).number, options) }),
  });
  const { columns, rows } = execute(database, query);
  printWarnings(file.warnings());
  if (options.json) {
    printJson(rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]]))));
    return;
  }
  const numeric = columns.map((_, i) => rows.some((row) => typeof row[i] === "number"));
  printTable(
    columns.map(printable),
    rows.map((row) => row.map((cell) => printable(String(cell ?? "")))),
    (column) => numeric[column],
  );
}

/** @param {import("commander").Command} command */
export function define(command) {
  const tables = Object.entries(TABLES).map(
    ([name, { columns }]) =>
      `  ${name} (${columns.map((column) => column.split(" ")[0]).join(", ")})`,
  );
  command
    .description("query a recording with SQLite")
    .argument("<file>", "a recording, or a file from the hotkey")
    .argument("<query>", "SQL")
    .addOption(atOption())
    .option("--json", "print an array with an object for each row")
    .addHelpText(
      "after",
      `\nTables, beside the views summary_tree and types:\n${tables.join("\n")}`,
    )
    .action(sql);
  addExamples(addFilterOptions(command), [
    'sql run.emheap "SELECT name, cumulative_size FROM summary_tree ORDER BY 2 DESC LIMIT 10"',
    'sql run.emheap "SELECT id, label, live_bytes FROM snapshots"',
  ]);
}
