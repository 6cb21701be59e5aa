// Links test programs with the real emcc, and runs them under Node.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Profile } from "./profile.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAMS = join(ROOT, "test/programs");

const scratch = mkdtempSync(join(tmpdir(), "emheap-test-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
let folders = 0;

export function newFolder(name = "") {
  const folder = join(scratch, `${++folders}${name}`);
  mkdirSync(folder);
  return folder;
}

/** Never rejects for the exit status. */
export function execute(command, parameters, { env, ...options } = {}) {
  return new Promise((done, fail) => {
    const all = {
      ...options,
      env: { ...process.env, ...env },
      maxBuffer: 2 ** 28,
      timeout: 300_000,
    };
    execFile(command, parameters, all, (error, stdout, stderr) => {
      if (error && typeof error.code !== "number") fail(error);
      else done({ status: error?.code ?? 0, stdout, stderr });
    });
  });
}

export async function succeed(command, parameters, options) {
  const result = await execute(command, parameters, options);
  assert.equal(result.status, 0, `${command} failed:\n${result.stdout}${result.stderr}`);
  return result;
}

/** The link flag. `options` is like "stacks=verify:budget=1MB". */
export function flag(options) {
  return `--use-port=${join(ROOT, "emheap.py")}${options ? `:${options}` : ""}`;
}

/**
 * Links files from test/programs. `options: null` leaves the flag out. The tests compare every
 * stack with the engine's unless they say otherwise.
 */
export async function link(sources, settings = {}) {
  const { flags = ["-O1"], options = "stacks=verify", output = "app.js", env } = settings;
  const folder = settings.folder ?? newFolder();
  const paths = [sources].flat().map((source) => resolve(PROGRAMS, source));
  const { libcxx = paths.some((path) => path.endsWith(".cpp")) } = settings;
  const driver = libcxx ? "em++" : "emcc";
  const parameters = [...paths, `-I${ROOT}include`, ...flags, "-o", join(folder, output)];
  // Each variant of libc++ takes a minute to build.
  if (driver === "emcc") parameters.push("-sDEFAULT_TO_CXX=0");
  if (options !== null) parameters.push(flag(options));
  const result = await execute(driver + (settings.toolchain ?? ""), parameters, {
    env,
    cwd: folder,
  });
  return { ...result, folder, script: join(folder, output), wasm: join(folder, "app.wasm") };
}

export async function build(sources, settings) {
  const app = await link(sources, settings);
  assert.equal(app.status, 0, app.stderr);
  return app;
}

const PRINT_COUNTERS = join(ROOT, "test/helpers/print-counters.cjs");

/** Runs a script with EMHEAP_OUT. The result has its output, profile and final counters. */
export async function run(app, parameters = [], { status = 0, nodeFlags = [], node, env } = {}) {
  const out = join(newFolder(), "heap.speedscope.json");
  const result = await execute(
    node ?? process.execPath,
    [...nodeFlags, "--require", PRINT_COUNTERS, app.script, ...parameters.map(String)],
    { env: { ...env, EMHEAP_OUT: out }, cwd: app.folder },
  );
  assert.equal(result.status, status, result.stdout + result.stderr);
  const counters = JSON.parse(/^counters (.*)$/m.exec(result.stderr)[1]);
  assert.equal(counters.stackMismatches, 0, "stamps and the engine disagree");
  return { ...result, counters, profile: new Profile(readFileSync(out)) };
}

export async function buildAndRun(sources, settings, ...rest) {
  return run(await build(sources, settings), ...rest);
}

/** Asserts that a link or a command failed with one message and no traceback. */
export function assertRefused(result, pattern) {
  assert.notEqual(result.status, 0);
  const lines = result.stderr.split("\n").filter((line) => line.trim() && !/INFO/.test(line));
  assert.equal(lines.length, 1, result.stderr);
  assert.match(lines[0], pattern);
}
