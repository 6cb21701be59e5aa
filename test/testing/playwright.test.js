import assert from "node:assert/strict";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { findBrowser } from "../../js/session/browsers.js";
import { serve } from "../../js/session/serve.js";
import { expectNoLeak } from "../../js/testing/playwright.js";
import { spritesApp } from "../helpers/apps.js";
import { executeNode, newFolder, ROOT } from "../helpers/build.js";
import { ask, namesOf } from "../helpers/cli.js";

test("emheap/playwright, in Playwright's own runner", async (t) => {
  const server = await serve((await spritesApp()).folder);
  t.after(server.close);
  const folder = newFolder();
  mkdirSync(`${folder}/node_modules`);
  symlinkSync(ROOT, `${folder}/node_modules/emheap`);
  symlinkSync(`${ROOT}node_modules/@playwright`, `${folder}/node_modules/@playwright`);
  const launchOptions = {
    executablePath: findBrowser("chromium"),
    args: ["--disable-background-networking"],
  };
  writeFileSync(
    `${folder}/heap.spec.mjs`,
    `import { test } from "@playwright/test";
    import { expectNoLeak } from "emheap/playwright";
    test.use({ launchOptions: ${JSON.stringify(launchOptions)} });
    for (const id of ["clean", "leaky"]) test(id, async ({ page }) => {
      await page.goto("${server.url}");
      await expectNoLeak(page, () => page.click("#" + id), { cycles: 3 });
    });`,
  );
  const runner = `${ROOT}node_modules/@playwright/test/cli.js`;
  const { stdout } = await executeNode([runner, "test", "--reporter=json"], {
    cwd: folder,
  });
  const [clean, leaky] = JSON.parse(stdout).suites[0].specs.map((spec) => spec.tests[0].results[0]);
  assert.deepEqual([clean.status, clean.stderr, leaky.status], ["passed", [], "failed"], stdout);
  assert.match(leaky.error.message, /300 bytes a cycle.*forgetful/s);
  const { checks } = await ask(
    ["check", leaky.attachments.find(({ name }) => name === "heap.emheap").path],
    1,
  );
  assert.match(namesOf(checks[0].stacks[0]), /Tile/);
});

test("a page of a Playwright that cannot force garbage collection is refused", async () => {
  const oldPage = { frames: () => [], workers: () => [] };
  await assert.rejects(expectNoLeak(oldPage, assert.fail), /Playwright 1\.48 or later.*Update/);
});
