import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pressHotkey } from "../../scripts/browser.js";
import { chromium } from "../helpers/browsers.js";
import { newFolder, ROOT } from "../helpers/build.js";
import { openPage } from "../helpers/pages.js";
import { Profile } from "../helpers/profile.js";
import { speedscopeRow } from "../helpers/speedscope.js";

test("the sample's leak shows in the real speedscope", async (t) => {
  const { page } = await openPage(t, await chromium(), `${ROOT}build/sample`);
  for (const filter of ["Blur", "Sharpen", "Blur", "Warm", "Blur", "Blur", "Blur"]) {
    await page.getByRole("button", { name: filter }).click();
  }
  const path = `${newFolder()}/heap.speedscope.json`;
  await (await pressHotkey(page)).saveAs(path);
  const leaked = 5 * (900 * 560 * 4 + 12);
  assert.equal(new Profile(readFileSync(path)).under(/filters::blur/), leaked);

  const row = await speedscopeRow(page, path, "Native Memory Allocations", "filters::blur(Image&)");
  assert.ok(row.startsWith(`${(leaked / 2 ** 20).toFixed(2)} MB`), row);
});
