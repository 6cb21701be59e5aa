import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, test } from "node:test";
import { pathToFileURL } from "node:url";
import { downloadFrom, launchChromium, pressHotkey } from "../scripts/browser.js";
import { build, newFolder, ROOT } from "./helpers/build.js";
import {
  countDownloads,
  exportFrom,
  launchFirefox,
  openPage,
  whenReady,
  writePage,
} from "./helpers/pages.js";
import { Profile, parseJson } from "./helpers/profile.js";

let chromium;
before(async () => {
  chromium = await launchChromium();
});
after(() => chromium.close());

const bytesOf = async (download) => readFileSync(await download.path());

test("emcc's own page: the banner, the hotkey, and the banner's call for PerfView", async (t) => {
  const app = await build("keys.c", { flags: ["-O2"], options: "", output: "index.html" });
  const { page, lines } = await openPage(t, chromium, app.folder);
  await whenReady(page);
  assert.match(lines[0], /^\[MemoryProfiler\] .* stamped stacks\) activated\.$/);
  assert.match(lines[1], /Press Ctrl\+Shift\+H/);

  const download = await pressHotkey(page);
  assert.match(download.suggestedFilename(), /^memory-profile-[\dT-]{23}Z\.speedscope\.json$/);
  assert.equal(new Profile(await bytesOf(download)).stackOf(123456), "main;leak;malloc");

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
  const { page } = await openPage(t, chromium, app.folder);
  await whenReady(page);
  const press = (keys) => countDownloads(page, () => page.keyboard.press(keys));
  for (const selector of ["canvas", "input"]) {
    await page.focus(selector);
    assert.equal(await press("Control+Shift+H"), 1, selector);
  }
  assert.equal(await press("Control+H"), 0);
  assert.equal(await press("Shift+H"), 0);
  const held = await countDownloads(page, async () => {
    for (const key of ["Control", "Shift", "H", "H", "H"]) await page.keyboard.down(key);
    for (const key of ["H", "Shift", "Control"]) await page.keyboard.up(key);
  });
  assert.equal(held, 1);
  await page.evaluate("window.greedy = true");
  assert.equal(await press("Control+Shift+H"), 1);
});

test("hotkey=false and banner=false", async (t) => {
  const options = "hotkey=false:banner=false";
  const app = await build("keys.c", { options, output: "index.html" });
  const { page, lines } = await openPage(t, chromium, app.folder);
  await whenReady(page);
  assert.equal(await countDownloads(page, () => page.keyboard.press("Control+Shift+H")), 0);
  assert.deepEqual(
    lines.filter((line) => line.includes("MemoryProfiler")),
    [],
  );
});

test("the sample's leak shows in the real speedscope", async (t) => {
  const { page } = await openPage(t, chromium, `${ROOT}build/sample`);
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
  const row = await page.locator("tr", { hasText: "filters::blur(Image&)" }).innerText();
  assert.ok(row.trim().startsWith(`${(leaked / 2 ** 20).toFixed(2)} MB`), row);
});

for (const [name, launch] of Object.entries({ Chromium: launchChromium, Firefox: launchFirefox })) {
  test(`every stack mode in ${name}`, async (t) => {
    const browser = await launch();
    try {
      for (const stacks of ["stamped", "engine", "verify"]) {
        await t.test(stacks, async (t) => {
          const flags = ["-O2", "-sSTACK_SIZE=1MB"];
          const app = await build("library.c", {
            flags,
            options: `stacks=${stacks}`,
            output: "a b.js",
          });
          writePage(
            app,
            `<script>var Module = { onRuntimeInitialized: () => { document.title = "ready"; } };</script>
            <script>function act() { Module._leak(111); Module._leak_below(300, 222); }</script>
            <script src="a b.js"></script>`,
          );
          const { page } = await openPage(t, browser, app.folder);
          await whenReady(page);
          await page.evaluate("new Promise((done) => setTimeout(act) && setTimeout(done))");
          const profile = new Profile(await exportFrom(page));
          assert.equal(profile.stackOf(111), "leak;make;malloc");
          if (name === "Firefox" && stacks === "engine") {
            assert.match(
              profile.stackOf(222),
              /^\(outer frames omitted\);(leak_below;)+make;malloc$/,
            );
          } else {
            assert.equal(profile.stackOf(222), `${"leak_below;".repeat(300)}make;malloc`);
          }
          const counters = JSON.parse(await page.evaluate("getSnapshotJson()"));
          assert.deepEqual([counters.stacks, counters.stackMismatches], [stacks, 0]);
        });
      }
    } finally {
      await browser.close();
    }
  });
}
