// Temporary folders and child processes.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const HUNG_AFTER_MS = 600_000;

const scratch = realpathSync(mkdtempSync(join(tmpdir(), "emheap-compat-")));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** A new folder that lasts as long as this process. `files` maps names to contents. */
export function newFolder(files = {}) {
  const folder = mkdtempSync(join(scratch, "folder-"));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

/** Resolves to `{status, stdout, stderr}`, whatever the status. A missing program rejects. */
export function execute(command, parameters, { env, cwd = scratch } = {}) {
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
  return new Promise((done, fail) => {
    const finish = (error, stdout, stderr) => {
      if (error && typeof error.code !== "number") fail(error);
      else done({ status: error?.code ?? 0, stdout, stderr });
    };
    const all = { ...options, timeout: HUNG_AFTER_MS };
    execFile(command, parameters.map(String), all, finish).stdin.end();
  });
}

/** The same, but asserts the exit status: 0, unless `status` says otherwise. */
export async function run(command, parameters, { status = 0, ...options } = {}) {
  const result = await execute(command, parameters, options);
  const story = `${[command, ...parameters].join(" ")}\n${result.stdout}${result.stderr}`;
  assert.equal(result.status, status, `status ${result.status}, not ${status}: ${story}`);
  return result;
}

export const node = (parameters, options) => run(process.execPath, parameters, options);
