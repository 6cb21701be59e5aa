// A checkout that is not ready to run says what to do about it.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertRefused, execute, ROOT } from "../helpers/build.js";
import { freshCheckout, onlyNode } from "../helpers/install.js";

const COMMANDS = "flag run top diff check export sql memory retainers report --help".split(" ");

/** A fresh checkout that has only these of the folders that are not in git. */
async function checkoutWith(...folders) {
  const checkout = await freshCheckout();
  for (const name of folders) symlinkSync(join(ROOT, name), join(checkout, name));
  return checkout;
}

function assertSays(result, pattern) {
  assertRefused(result, pattern);
  assert.equal(result.status, 2);
}

for (const [state, folders, advice] of [
  ["nothing installed or built", [], /lacks its dependencies\. Run `npm ci` in .* checkout$/],
  ["no dependencies", ["dist"], /lacks its dependencies\. Run `npm ci` in .* checkout$/],
  ["no dist/", ["node_modules"], /not been built\. Run `npm run prepare` in .* checkout$/],
]) {
  test(`a checkout with ${state} says what to run, and a link with its flag fails`, async () => {
    const cwd = await checkoutWith(...folders);
    for (const command of folders.length === 0 ? COMMANDS : ["top"])
      assertSays(await execute(process.execPath, ["js/cli/main.js", command], { cwd }), advice);
    const importer = ["--input-type=module", "-e", 'import "emheap/playwright"'];
    assertSays(await execute(process.execPath, importer, { cwd }), advice);

    // Unquoted, an empty output would vanish from the command line.
    writeFileSync(join(cwd, "app.c"), "int main(void) {}");
    const link = await execute("sh", ["-c", "emcc app.c $(node js/cli/main.js flag)"], { cwd });
    assert.notEqual(link.status, 0);
    assert.match(link.stderr, /emheap-is-not-installed/);
    assert.ok(!existsSync(join(cwd, "a.out.js")));
  });
}

test("a package whose build was skipped says to install it again", async () => {
  const cwd = await checkoutWith("node_modules");
  rmSync(join(cwd, "scripts"), { recursive: true });
  const result = await execute(process.execPath, ["js/cli/main.js", "top"], { cwd });
  assertSays(result, /is incomplete\. Install emheap again/);
});

test("with no emcc, and no bash to install one, the build names the cause and the fix", async () => {
  const options = { cwd: await checkoutWith("node_modules"), env: onlyNode() };
  const { status, stdout, stderr } = await execute("node", ["scripts/build/prepare.js"], options);
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /needs Emscripten.*Put emcc on PATH, or install emheap from a tarball/);
});

test("the lock names no registry, so that each user's own is used", () => {
  const { packages } = JSON.parse(readFileSync(join(ROOT, "package-lock.json"), "utf8"));
  assert.ok("node_modules/commander" in packages);
  assert.deepEqual(
    Object.keys(packages).filter((name) => packages[name].resolved),
    [],
  );
});
