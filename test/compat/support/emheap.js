// The package under test, reached only through what its package.json declares.
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { newFolder, node } from "./process.js";

const REPOSITORY = fileURLToPath(new URL("../../..", import.meta.url));

export const PACKAGE = resolve(process.env.EMHEAP_UNDER_TEST || REPOSITORY);
export const MANIFEST = JSON.parse(readFileSync(join(PACKAGE, "package.json"), "utf8"));
export const COMMAND = join(PACKAGE, MANIFEST.bin.emheap);

/** A user's project, with the package at node_modules/emheap. Its .js files are CommonJS. */
export function newProject(files = {}) {
  const folder = newFolder({ "package.json": "{}", ...files });
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(PACKAGE, join(folder, "node_modules/emheap"));
  return folder;
}

/** The file that an import path such as "emheap/page" leads to. */
export const resolveImport = createRequire(join(newProject(), "index.js")).resolve;

// Optimizing wasm that runs for a moment would double the cost of a command.
const NODE_FLAGS = ["--liftoff-only"];

/** Runs the command line, and asserts its status: 0, unless `options.status` says otherwise. */
export const emheap = (parameters, options) =>
  node([...NODE_FLAGS, COMMAND, ...parameters], options);

/** The same with --json, parsed. */
export async function ask(parameters, options) {
  return JSON.parse((await emheap([...parameters, "--json"], options)).stdout);
}

/** Every row of some tables, from one run of `emheap sql`. `tables` maps names to columns. */
export async function readTables(file, tables, flags = []) {
  const selections = Object.entries(tables).map(([table, columns]) => {
    const pairs = columns.split(" ").map((column) => `'${column}', ${table}."${column}"`);
    return `(SELECT json_group_array(json_object(${pairs})) FROM ${table}) AS ${table}`;
  });
  const [row] = await ask(["sql", file, `SELECT ${selections.join(", ")}`, ...flags]);
  return Object.fromEntries(Object.keys(tables).map((table) => [table, JSON.parse(row[table])]));
}
