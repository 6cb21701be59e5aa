// Links programs/app.c, and starts instances of it in this process.
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { newProject } from "./emheap.js";
import { emcc } from "./link.js";

export const PROGRAMS = fileURLToPath(new URL("../programs", import.meta.url));
export const APP_SOURCE = join(PROGRAMS, "app.c");

/**
 * Returns a new project that holds `files` and app.js. That script defines `create` in a page, and
 * exports it under Node.
 */
export async function linkApp(flags, files = {}, input = APP_SOURCE) {
  const folder = newProject(files);
  const modular = [
    "-sMODULARIZE",
    "-sEXPORT_NAME=create",
    "-sEXPORTED_RUNTIME_METHODS=ccall,HEAPU8",
  ];
  await emcc([input, ...modular, ...flags, "-o", "app.js"], folder);
  return folder;
}

/** Resolves to a new instance's Module. */
export const startApp = (folder, settings) =>
  createRequire(import.meta.url)(join(folder, "app.js"))(settings);

export const countersOf = (app) => JSON.parse(app.emheap.getSnapshotJson());

/** Calls a C function that takes a string. */
export const callWithText = (app, name, text) => app.ccall(name, "number", ["string"], [text]);

/** A copy of what the last call left in app.c's `output`. */
export function outputOf(app) {
  const start = app._output_start();
  return Buffer.from(app.HEAPU8.subarray(start, start + app._output_length()));
}

/** What emheap_read_stats returns, and each field's value and offset by its name. */
export function statsOf(app, size = 0) {
  const result = app._stats_to_output(size);
  const lines = outputOf(app).toString().trim().split("\n");
  const rows = lines.map((line) => line.split(" "));
  const column = (i) => Object.fromEntries(rows.map((row) => [row[0], Number(row[i])]));
  return { result, offsets: column(1), fields: column(2) };
}
