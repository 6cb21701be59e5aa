import assert from "node:assert/strict";
import { cpSync, existsSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { buildAndRun, newFolder, ROOT, succeed } from "../helpers/build.js";

async function installAndProfile(specifier) {
  const folder = newFolder(" project");
  writeFileSync(`${folder}/package.json`, "{}");
  await succeed("npm", ["install", "--allow-git=all", specifier], { cwd: folder });
  const { stdout } = await succeed("npx", ["emheap", "flag", "stacks=verify"], { cwd: folder });
  assert.ok(stdout.includes(`${folder}/node_modules/emheap/emheap.py`));
  const flags = ["-O2", stdout.trim()];
  const { profile, counters } = await buildAndRun("metrics.c", { flags, options: null, folder });
  assert.equal(counters.stacks, "verify");
  assert.equal(profile.stackOf(700), "main;late;malloc");
  return `${folder}/node_modules/emheap`;
}

test("installed from npm pack, it links and profiles an app", async () => {
  const folder = newFolder();
  const { stdout } = await succeed("npm", ["pack", "--silent", "--pack-destination", folder], {
    cwd: ROOT,
  });
  const installed = await installAndProfile(`${folder}/${stdout.trim()}`);
  assert.ok(existsSync(`${installed}/dist`) && existsSync(`${installed}/LICENSE`));
  assert.ok(!existsSync(`${installed}/test`));
});

test("installed from a git URL, it links and profiles an app", async () => {
  const repository = newFolder();
  const ignored = /^(\.git|\.toolchain|build|dist|node_modules)$/;
  cpSync(ROOT, repository, {
    recursive: true,
    filter: (path) => !ignored.test(path.slice(ROOT.length)),
  });
  const git = (...parameters) => succeed("git", parameters, { cwd: repository });
  await git("init");
  await git("add", ".");
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test");
  await installAndProfile(`git+file://${repository}`);
});
