import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { assertRefused, execute, newFolder, ROOT, succeed } from "./build.js";

export const CLI = `${ROOT}js/cli/main.js`;

export const emheap = (parameters, options) =>
  execute(process.execPath, [CLI, ...parameters.map(String)], options);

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
  const { status, stderr } = await emheap(["export", file, "--out", out, ...flags]);
  assert.equal(status, 0, stderr);
  return out;
}

/** Runs an app under Node with EMHEAP_OUT, and returns the file. */
export async function record(app, parameters = [], name = "run.emheap") {
  const file = `${newFolder()}/${name}`;
  await succeed(process.execPath, [app.script, ...parameters.map(String)], {
    env: { EMHEAP_OUT: file },
  });
  return file;
}

/** Builds on first use, so that a file's tests share one link. */
export function once(make) {
  let made;
  return () => (made ??= make());
}
