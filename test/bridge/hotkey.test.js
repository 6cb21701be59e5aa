import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { downloadFrom, pressHotkey } from "../../scripts/browser.js";
import { chromium } from "../helpers/browsers.js";
import { build } from "../helpers/build.js";
import { expectDownloads, openPage, profileOf, whenReady, writePage } from "../helpers/pages.js";
import { parseJson } from "../helpers/profile.js";

const bytesOf = async (download) => readFileSync(await download.path());

test("emcc's own page: the banner, the hotkey, and the banner's call for PerfView", async (t) => {
  const app = await build("keys.c", { flags: ["-O2"], options: "", output: "index.html" });
  const { page, lines } = await openPage(t, await chromium(), app.folder);
  await whenReady(page);
  assert.match(lines[0], /^\[MemoryProfiler\] .* stamped stacks\) activated\.$/);
  assert.match(lines[1], /Press Ctrl\+Shift\+H/);

  const download = await pressHotkey(page);
  assert.match(download.suggestedFilename(), /^memory-profile-[\dT-]{23}Z\.speedscope\.json$/);
  assert.equal((await profileOf(download)).stackOf(123456), "main;leak;malloc");

  const call = /run: (.*)$/.exec(lines[2])[1];
  const perfview = await downloadFrom(page, () => page.evaluate(call));
  assert.match(perfview.suggestedFilename(), /Z\.PerfView\.json$/);
  const { Samples } = parseJson(await bytesOf(perfview));
  assert.deepEqual(Samples[0], { Stack: ["malloc", "leak", "main"], Metric: 123456 });
});

test("the hotkey gives one file per press, whatever has the focus", async (t) => {
  const app = await build("keys.c");
  writePage(
    app,
    `<canvas tabindex="0"></canvas><input>
    <script>
      addEventListener("keydown", (event) => window.greedy && event.stopImmediatePropagation(), true);
      for (const target of document.querySelectorAll("*")) {
        target.addEventListener("keydown", (event) => event.stopPropagation(), true);
      }
    </script>
    <script src="app.js"></script>`,
  );
  const { page } = await openPage(t, await chromium(), app.folder);
  await whenReady(page);
  const press = (keys, count) => expectDownloads(page, count, () => page.keyboard.press(keys));
  for (const selector of ["canvas", "input"]) {
    await page.focus(selector);
    await press("Control+Shift+H", 1);
  }
  await press("Control+H", 0);
  await press("Shift+H", 0);
  await expectDownloads(page, 1, async () => {
    for (const key of ["Control", "Shift", "H", "H", "H"]) await page.keyboard.down(key);
    for (const key of ["H", "Shift", "Control"]) await page.keyboard.up(key);
  });
  await page.evaluate("window.greedy = true");
  await press("Control+Shift+H", 1);
});

test("hotkey=false and banner=false", async (t) => {
  const options = "hotkey=false:banner=false";
  const app = await build("keys.c", { options, output: "index.html" });
  const { page, lines } = await openPage(t, await chromium(), app.folder);
  await whenReady(page);
  await expectDownloads(page, 0, () => page.keyboard.press("Control+Shift+H"));
  assert.deepEqual(
    lines.filter((line) => line.includes("MemoryProfiler")),
    [],
  );
});
