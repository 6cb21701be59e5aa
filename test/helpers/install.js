// Installs emheap into a new project as a user would, and uses it there.
import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execute, newFolder, ROOT, succeed } from "./build.js";

const LARGEST_INSTALL_MB = 65;

// Four cycles, each of which leaks 100 bytes.
const APP = `#include <emheap.h>
#include <stdlib.h>
void *volatile kept;
__attribute__((noinline)) void leak(void) { kept = malloc(100); }
int main(void) {
  for (int cycle = 0; cycle < 4; cycle++) {
    leak();
    emheap_mark("cycle");
  }
}
`;

/** What `git clone` would give, with the changes that are not committed yet. */
export async function freshCheckout() {
  const folder = newFolder(" checkout");
  const list = ["ls-files", "-z", "--cached", "--others", "--exclude-standard"];
  const { stdout } = await succeed("git", list, { cwd: ROOT });
  for (const path of stdout.split("\0")) {
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(folder, path));
  }
  return folder;
}

/** An environment whose PATH has Node and nothing else. */
export function onlyNode() {
  const folder = newFolder();
  symlinkSync(process.execPath, join(folder, "node"));
  return { PATH: folder };
}

/** A project that has these files, and this checkout in its node_modules. */
export function linkedProject(files = {}) {
  const folder = newFolder();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules/emheap"));
  for (const [name, text] of Object.entries({ "package.json": "{}", ...files }))
    writeFileSync(join(folder, name), text);
  return folder;
}

/** Runs the two commands of the quick start, and returns the project's folder. */
export async function quickStart(specifier) {
  const cwd = newFolder(" project");
  writeFileSync(join(cwd, "package.json"), "{}");
  writeFileSync(join(cwd, "app.c"), APP);
  await succeed("npm", ["install", "--save-dev", specifier], { cwd });
  await succeed("sh", ["-c", 'emcc app.c -g -o app.js "$(npx emheap flag)"'], { cwd });
  return cwd;
}

export async function assertLean(project) {
  const { stdout } = await succeed("du", ["-sk", "node_modules"], { cwd: project });
  const megabytes = (Number.parseInt(stdout, 10) * 1024) / 1e6;
  assert.ok(megabytes <= LARGEST_INSTALL_MB, `the install takes ${megabytes} MB`);
}

/** Runs each command on the app of `quickStart`, with no emcc on PATH. */
export async function assertCommandsWork(project) {
  const options = { cwd: project, env: onlyNode() };
  async function emheap(parameters, status = 0) {
    const result = await execute(join(project, "node_modules/.bin/emheap"), parameters, options);
    assert.equal(result.status, status, result.stdout + result.stderr);
    return result.stdout;
  }
  const ask = async (command, parameters = [], status = 0) =>
    JSON.parse(await emheap([command, "run.emheap", ...parameters, "--json"], status));
  const written = (name) => readFileSync(join(project, name), "utf8");

  await emheap(["run", "app.js", "--out", "run.emheap"]);
  assert.equal((await ask("top")).total, 400);
  assert.equal((await ask("diff", ["--from", "cycle:1", "--to", "cycle:3"])).net, 200);
  assert.equal((await ask("check", [], 1)).checks[0].value, 100);
  assert.equal((await ask("memory")).verdict, "leak");
  const { totals } = await ask("retainers");
  assert.equal(
    Object.values(totals).reduce((sum, { bytes }) => sum + bytes, 0),
    400,
  );
  assert.deepEqual(await ask("sql", ["SELECT sum(live_bytes) AS bytes FROM stacks"]), [
    { bytes: 400 },
  ]);
  await emheap(["export", "run.emheap", "--out", "run.folded"]);
  assert.match(written("run.folded"), /leak[^;]*;malloc 400$/m);
  await emheap(["report", "run.emheap", "--out", "report.html"]);
  for (const part of ["report.js", "report.css"])
    assert.ok(written("report.html").includes(written(`node_modules/emheap/dist/${part}`)), part);
}
