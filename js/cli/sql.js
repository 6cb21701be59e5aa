// `emheap sql`: runs a query on a recording, and prints the result.

import { openFiles } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { printable } from "../bridge/printable.js";
import { addExamples, addFilterOptions, atOption } from "./options.js";
import { printJson, printTable, printWarnings } from "./print.js";
import { runQuery } from "./sql-database.js";
import { TABLES } from "./sql-tables.js";

/**
 * @param {string} path
 * @param {string} query
 * @param {import("../analysis/types.js").Filter & {at?: string, json?: boolean}} options
 */
async function sql(path, query, options) {
  const [file] = openFiles(path);
  file.addLibraries(options.library);
  ProfileFile.checkFilter(options, [file]);
  const snapshot = file.find(options.at);
  const { columns, rows } = await runQuery(query, {
    file,
    snapshot,
    ask: (ask) => file.ask({ ask, view: file.view(snapshot.number, options) }),
    askGraph: (ask) =>
      file.ask({ ask, view: file.view(file.findGraph(options.at).number, options) }),
  });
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

/**
 * Lets the query begin with a comment, whose "--" commander takes for the start of an option. No option's
 * name has white space, and a query needs a line break to end the comment.
 * @param {import("commander").Command} command
 */
function allowLeadingComment(command) {
  const parseOptions = command.parseOptions.bind(command);
  command.parseOptions = (parameters) => {
    const { operands, unknown } = parseOptions(parameters);
    while (unknown.length > 0 && /^[^-]|^--.*\s/s.test(unknown[0]))
      operands.push(...unknown.splice(0, 1));
    return { operands, unknown };
  };
}

/** @param {import("commander").Command} command */
export function define(command) {
  allowLeadingComment(command);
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
