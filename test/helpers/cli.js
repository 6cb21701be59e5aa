// Runs the `emheap` command, and makes the files that it reads.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { assertRefused, executeNode, newFolder, ROOT, succeedInNode } from "./build.js";
import { bundledCli } from "./bundled-cli.js";

export const CLI = `${ROOT}js/cli/main.js`;

export const emheap = async (parameters, options) =>
  executeNode([await bundledCli(), ...parameters], options);

/** Runs a command that must succeed. */
export async function succeedWith(parameters, options) {
  const result = await emheap(parameters, options);
  assert.equal(result.status, 0, result.stdout + result.stderr);
  return result;
}

/** What a command prints with --json. */
export async function ask(parameters, status = 0) {
  const result = await emheap([...parameters, "--json"]);
  assert.equal(result.status, status, result.stdout + result.stderr);
  return JSON.parse(result.stdout);
}

export const sql = (file, query, ...more) => ask(["sql", file, query, ...more]);

export async function assertBadInput(parameters, pattern) {
  const result = await emheap(parameters);
  assertRefused(result, pattern);
  assert.equal(result.status, 2);
}

/** The wasm frames of a result, as "root;…;leaf". */
export const namesOf = ({ frames }) =>
  frames
    .filter(({ kind }) => kind !== "script")
    .map(({ name }) => name)
    .reverse()
    .join(";");

/** A result's stacks as rows: the wasm frames, then the values of `keys`. */
export const rowsOfStacks = ({ stacks }, ...keys) =>
  stacks.map((stack) => [namesOf(stack), ...keys.map((key) => stack[key])]);

/** Writes a file in a new folder, and returns its path. */
export function saved(name, content) {
  const path = `${newFolder()}/${name}`;
  writeFileSync(path, content);
  return path;
}

/** Runs `emheap export`, and returns the file. */
export async function exported(file, name, ...flags) {
  const out = `${newFolder()}/${name}`;
  await succeedWith(["export", file, "--out", out, ...flags]);
  return out;
}

/** Runs an app under Node with EMHEAP_OUT, and returns the file. */
export async function record(app, parameters = [], name = "run.emheap") {
  const file = `${newFolder()}/${name}`;
  await succeedInNode([app.script, ...parameters], {
    env: { EMHEAP_OUT: file },
  });
  return file;
}

/** Calls `make` on first use, and gives every caller its result. */
export function once(make) {
  let made;
  return () => (made ??= make());
}
