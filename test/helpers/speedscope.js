// Reads a file with the real speedscope.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { ROOT } from "./build.js";
import { eventually } from "./eventually.js";

/** Opens the file in a Playwright page, and returns the text of a frame's row in the sandwich view. */
export async function speedscopeRow(page, path, title, frame) {
  await page.goto(pathToFileURL(`${ROOT}node_modules/speedscope/dist/release/index.html`).href);
  await page.setInputFiles("input[type=file]", path);
  await page.getByText(title).first().waitFor();
  const total = page.getByText("Total", { exact: true });
  // speedscope shows the title before it listens to keys.
  await eventually(async () => {
    await page.keyboard.press("3");
    assert.ok(await total.isVisible(), "speedscope does not show its table");
  });
  // The table draws only the rows in view, and starts out sorted by the frames' own weights.
  await total.click();
  return (await page.locator("tr", { hasText: frame }).first().innerText()).trim();
}
