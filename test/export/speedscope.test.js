import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { pressHotkey } from "../../scripts/browser.js";
import { chromium } from "../helpers/browsers.js";
import { newFolder, ROOT } from "../helpers/build.js";
import { openPage } from "../helpers/pages.js";
import { Profile } from "../helpers/profile.js";

test("the sample's leak shows in the real speedscope", async (t) => {
  const { page } = await openPage(t, await chromium(), `${ROOT}build/sample`);
  for (const filter of ["Blur", "Sharpen", "Blur", "Warm", "Blur", "Blur", "Blur"]) {
    await page.getByRole("button", { name: filter }).click();
  }
  const path = `${newFolder()}/heap.speedscope.json`;
  await (await pressHotkey(page)).saveAs(path);
  const leaked = 5 * (900 * 560 * 4 + 12);
  assert.equal(new Profile(readFileSync(path)).under(/filters::blur/), leaked);

  await page.goto(pathToFileURL(`${ROOT}node_modules/speedscope/dist/release/index.html`).href);
  await page.setInputFiles("input[type=file]", path);
  await page.getByText("Native Memory Allocations").first().waitFor();
  await page.keyboard.press("3");
  // The table draws only the rows in view, and starts out sorted by their own bytes.
  await page.getByText("Total", { exact: true }).click();
  const row = await page.locator("tr", { hasText: "filters::blur(Image&)" }).innerText();
  assert.ok(row.trim().startsWith(`${(leaked / 2 ** 20).toFixed(2)} MB`), row);
});
