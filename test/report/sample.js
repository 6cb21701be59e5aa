// The sample's page, in Chromium.
import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { pressHotkey } from "../../scripts/browser.js";
import { chromium } from "../helpers/browsers.js";
import { newFolder, ROOT } from "../helpers/build.js";
import { openPage, profileOf } from "../helpers/pages.js";

const SAMPLE = `${ROOT}build/sample`;

export default {
  async "the sample's steps lead to the function that they name"(t) {
    const { page } = await openPage(t, await chromium(), SAMPLE);
    const steps = await page.locator("ol").innerText();
    const [, button, named] = /Click (\w+) five times.*widest stack goes through ([\w:]+)/s.exec(
      steps,
    );
    // An undo, and then a full history, is the most that any other stack can hold: four images.
    for (const name of ["Warm", "Undo", ...Array(5).fill(button)])
      await page.getByRole("button", { name }).click();
    const [widest] = (await profileOf(await pressHotkey(page))).stacks().keys();
    assert.ok(widest.includes(named), widest);
  },

  async "the sample says so when its module fails to load"(t) {
    for (const missing of ["darkroom.wasm", "darkroom.js"]) {
      const folder = newFolder();
      cpSync(SAMPLE, folder, { recursive: true });
      rmSync(`${folder}/${missing}`);
      const { page } = await openPage(t, await chromium(), folder);
      assert.match(await page.getByRole("alert").innerText(), /failed to load.*make serve/s);
    }
  },
};
