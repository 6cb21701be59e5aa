import assert from "node:assert/strict";
import { symlinkSync, writeFileSync } from "node:fs";
import { findBrowser } from "../../js/session/browsers.js";
import { serve } from "../../js/session/serve.js";
import { expectNoLeak } from "../../js/testing/playwright.js";
import { spritesApp } from "../helpers/apps.js";
import { executeNode, ROOT } from "../helpers/build.js";
import { ask, namesOf } from "../helpers/cli.js";
import { linkedProject } from "../helpers/install.js";
import { writeLazyPages } from "../helpers/pages.js";
import { matrixTest, test } from "../helpers/variants.js";

matrixTest("emheap/playwright, in Playwright's own runner", async (t) => {
  const app = await spritesApp();
  writeLazyPages(app);
  const server = await serve(app.folder);
  t.after(server.close);
  const folder = linkedProject();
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
    });
    for (const name of ["lazy", "workers"]) test(name, async ({ page }) => {
      await page.goto("${server.url}" + name + ".html");
      await expectNoLeak(page, () => page.evaluate("work()"), { cycles: 3 });
    });`,
  );
  const runner = `${ROOT}node_modules/@playwright/test/cli.js`;
  const { stdout } = await executeNode([runner, "test", "--reporter=json", "--timeout=0"], {
    cwd: folder,
  });
  const { specs } = JSON.parse(stdout).suites[0];
  const [clean, leaky, lazy, workers] = specs.map((spec) => spec.tests[0].results[0]);
  assert.deepEqual([clean.status, leaky.status], ["passed", "failed"], stdout);
  assert.equal(clean.stderr.length, 1);
  assert.match(
    clean.stderr[0].text,
    /waited for a finalizer.*up to 5,012 bytes in 1 block.*makeSprite/s,
  );
  // Playwright cannot collect in a worker. Sprites that were left there would add to the growth.
  for (const { error } of [lazy, workers]) {
    assert.match(error.message, /Growth over 3 cycles: 300 bytes a cycle/);
    assert.doesNotMatch(error.message, /could not be/);
  }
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
