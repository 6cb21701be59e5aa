// The ways to install that build the package on the user's machine. test/package has the tarball.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { succeed } from "../helpers/build.js";
import { assertCommandsWork, assertLean, freshCheckout, quickStart } from "../helpers/install.js";

test("from a git URL", async () => {
  const repository = await freshCheckout();
  const git = (...parameters) => succeed("git", parameters, { cwd: repository });
  await git("init");
  await git("add", ".");
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test");
  const project = await quickStart(`git+${pathToFileURL(repository)}`);
  await assertLean(project);
  await assertCommandsWork(project);
});

test("from the path of a fresh checkout, which a later install does not build again", async () => {
  const checkout = await freshCheckout();
  const project = await quickStart(checkout);
  const builtAt = () => statSync(join(checkout, "dist/analyzer.wasm")).mtimeMs;
  const first = builtAt();
  await succeed("npm", ["install"], { cwd: project });
  assert.equal(builtAt(), first);
  await assertCommandsWork(project);
});
