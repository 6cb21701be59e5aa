import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import { newFolder, ROOT } from "../helpers/build.js";
import { ask, record } from "../helpers/cli.js";

const PAGE = 250 * 4;

async function recordNotebook(...flags) {
  const script = `${newFolder()}/notebook.js`;
  await promisify(execFile)("rustc", [
    ...["--edition=2021", "--target=wasm32-unknown-emscripten", "-o", script, ...flags],
    `-Clink-arg=--use-port=${ROOT}emheap.py`,
    `${ROOT}examples/notebook.rs`,
  ]);
  return record({ script });
}

/** The frames of the leak, from the leaf, but for the allocator and Rust's standard library. */
async function ownFramesOfLeak(file) {
  const [{ frames, value }] = (await ask(["top", file, "--depth", 0])).stacks;
  assert.equal(value, 10 * PAGE);
  return frames.slice(1).filter(({ kind }) => kind === "wasm");
}

test("Rust's names are clean, and the same in two builds", { timeout: 600_000 }, async () => {
  // The compiler mixes the metadata into every hash.
  const [before, after] = await Promise.all(
    ["1", "2"].map((version) => recordNotebook(`-Cmetadata=${version}`)),
  );
  assert.deepEqual(
    (await ownFramesOfLeak(before)).map(({ name }) => name),
    ["notebook::Notebook<T>::open", "notebook::main", "main"],
  );
  assert.deepEqual((await ask(["diff", before, after])).stacks, []);
});

test("optimised Rust with v0 mangling has its lines", { timeout: 600_000 }, async () => {
  const frames = await ownFramesOfLeak(
    await recordNotebook("-O", "-g", "-Csymbol-mangling-version=v0"),
  );
  assert.deepEqual(
    frames.slice(0, 2).map(({ name, line }) => `${name}:${line}`),
    ["<notebook::Notebook<u32>>::open:15", "notebook::main:26"],
  );
});
