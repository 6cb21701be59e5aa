// Links test programs with the real emcc, and runs them under Node.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { Profile } from "./profile.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAMS = join(ROOT, "test/programs");

/** The flags for a script that defines `create`, which starts an instance. */
export const AS_MODULE = ["-sMODULARIZE", "-sEXPORT_NAME=create"];

/** For a process that makes no TLS connection. Node parses extra certificates at every start. */
export const OFFLINE = { NODE_EXTRA_CA_CERTS: undefined };

const VERIFY = "stacks=verify";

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
      timeout: 600_000,
    };
    execFile(command, parameters, all, (error, stdout, stderr) => {
      if (error && typeof error.code !== "number") fail(error);
      else done({ status: error?.code ?? 0, stdout, stderr });
    });
  });
}

function assertSuccess(result, command) {
  assert.equal(result.status, 0, `${command} failed:\n${result.stdout}${result.stderr}`);
  return result;
}

export async function succeed(command, parameters, options) {
  return assertSuccess(await execute(command, parameters, options), command);
}

/** Runs a script under Node. Never rejects for the exit status. */
export function executeNode(parameters, { env, ...options } = {}) {
  return execute(process.execPath, parameters.map(String), {
    ...options,
    env: { ...OFFLINE, ...env },
  });
}

export async function succeedInNode(parameters, options) {
  return assertSuccess(await executeNode(parameters, options), parameters[0]);
}

/** The link flag. `options` is like "stacks=verify:budget=1MB", or a list of such strings. */
export function flag(options) {
  return [`--use-port=${join(ROOT, "emheap.py")}`, options].flat().filter(Boolean).join(":");
}

// The Makefile makes this folder for one run of the tests and then removes it, so nothing in it is stale.
export const SHARED = process.env.EMHEAP_TEST_LINKS ?? newFolder();

/** Runs emcc unless another test of this run has run the same command. `folder` gets a copy. */
async function linkOnce(driver, parameters, folder) {
  const key = createHash("sha256").update(JSON.stringify([driver, parameters]));
  const shared = join(SHARED, key.digest("hex"));
  if (!existsSync(shared)) {
    const partial = mkdtempSync(`${shared}-`);
    const cwd = join(partial, "output");
    mkdirSync(cwd);
    const result = await execute(driver, parameters, { env: OFFLINE, cwd });
    writeFileSync(join(partial, "result.json"), JSON.stringify(result));
    try {
      renameSync(partial, shared);
    } catch (error) {
      // Another process has finished the same link first.
      if (!existsSync(shared)) throw error;
    }
  }
  cpSync(join(shared, "output"), folder, { recursive: true });
  return JSON.parse(readFileSync(join(shared, "result.json"), "utf8"));
}

/**
 * A link with stacks=verify differs from the default one in one word of its script, as
 * runtime/unwind/verify.test.js shows. So this changes that word in the link that other tests share.
 * It returns nothing if the script lacks the word, as when the link has fallen back to another mode.
 */
async function verifyFromDefault(sources, settings, given) {
  const options = given.filter((option) => option !== VERIFY);
  const app = await link(sources, { ...settings, options });
  if (app.status !== 0) return undefined;
  const parts = readFileSync(app.script, "latin1").split(/(?<=\bstacks"?: ?)"stamped"/);
  if (parts.length !== 2) return undefined;
  writeFileSync(app.script, parts.join('"verify"'), "latin1");
  return { ...app, stacks: "verify" };
}

/**
 * Links files from test/programs, into a folder that the test may change. Without `options` this
 * is the build that users ship, and `options: null` leaves the flag out. `oldest` or `newest` picks
 * that Emscripten. The result's `stacks` is the stack mode that the link asked for.
 */
export async function link(sources, settings = {}) {
  const { flags = ["-O1"], options = "", output = "app.js", env, oldest, newest } = settings;
  const folder = settings.folder ?? newFolder();
  const paths = [sources].flat().map((source) => resolve(PROGRAMS, source));
  const { libcxx = paths.some((path) => path.endsWith(".cpp")) } = settings;
  const driver = (libcxx ? "em++" : "emcc") + (oldest ? "-oldest" : newest ? "-newest" : "");
  const parameters = [...paths, `-I${ROOT}include`, ...flags, "-o", output];
  // Each variant of libc++ takes a minute to build.
  if (!libcxx) parameters.push("-sDEFAULT_TO_CXX=0");
  if (options !== null) parameters.push(flag(options));
  // A test can change its own files between two links.
  const hasOwnInputs = env || settings.folder || parameters.some((text) => text.includes(scratch));
  const given = [options].flat().join(":").split(":");
  if (!hasOwnInputs && given.includes(VERIFY)) {
    const app = await verifyFromDefault(sources, settings, given);
    if (app) return app;
  }
  const result = await (hasOwnInputs
    ? execute(driver, parameters, { env: { ...OFFLINE, ...env }, cwd: folder })
    : linkOnce(driver, parameters, folder));
  const stacks = /:stacks=(\w+)/.exec(parameters.join(" "))?.[1] ?? "stamped";
  return {
    ...result,
    folder,
    stacks,
    script: join(folder, output),
    wasm: join(folder, "app.wasm"),
  };
}

export async function build(sources, settings) {
  const app = await link(sources, settings);
  assert.equal(app.status, 0, app.stderr);
  return app;
}

/**
 * Asserts that a run used the expected stack mode, and so did not fall back unnoticed. Only
 * stacks=verify counts mismatches, so only there does a count of 0 say anything.
 */
export function assertStackMode(counters, expected) {
  assert.equal(counters.stacks, expected);
  if (expected === "verify") {
    assert.equal(counters.stackMismatches, 0, "stamps and the JS engine disagree");
  }
}

const PRINT_COUNTERS = join(ROOT, "test/helpers/print-counters.cjs");

/** Runs an app with EMHEAP_OUT. The result has its output, profile and final counters. */
export async function runUnchecked(app, parameters = [], { status = 0, nodeFlags = [], env } = {}) {
  const out = join(newFolder(), "heap.speedscope.json");
  const result = await executeNode(
    [...nodeFlags, "--require", PRINT_COUNTERS, app.script, ...parameters],
    { env: { ...env, EMHEAP_OUT: out }, cwd: app.folder },
  );
  assert.equal(result.status, status, result.stdout + result.stderr);
  const counters = JSON.parse(/^counters (.*)$/m.exec(result.stderr)[1]);
  return { ...result, counters, profile: new Profile(readFileSync(out)) };
}

/** `runUnchecked`, followed by `assertStackMode` with the app's `stacks`. */
export async function run(app, parameters, settings) {
  const result = await runUnchecked(app, parameters, settings);
  assertStackMode(result.counters, app.stacks);
  return result;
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
