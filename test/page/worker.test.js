import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { downloadFrom, pressHotkey } from "../../scripts/browser.js";
import { libraryApp } from "../helpers/apps.js";
import { chromium } from "../helpers/browsers.js";
import { ROOT } from "../helpers/build.js";
import { expectDownloads, openPage, profileOf, whenReady, writePage } from "../helpers/pages.js";

test("one import gives a page the hotkey and downloads of its own worker", async (t) => {
  const app = await libraryApp();
  cpSync(`${ROOT}js`, `${app.folder}/emheap`, { recursive: true });
  writeFileSync(
    `${app.folder}/worker.js`,
    `importScripts("app.js");
    const loading = create();
    onmessage = async ({ data }) => {
      const app = await loading;
      if (data === "download") app.emheap.downloadSnapshot();
      else postMessage(app._leak(data));
    };`,
  );
  writePage(
    app,
    `<script type="module">
      import "./emheap/page/index.js";
      window.messages = 0;
      window.worker = new Worker("worker.js");
      worker.onmessage = () => { messages++; document.title = "ready"; };
      worker.postMessage(Number(location.search.slice(1)));
    </script>`,
  );
  const context = await (await chromium()).newContext();
  const { page, url } = await openPage(t, context, app.folder, "?1111");
  const otherTab = await context.newPage();
  await otherTab.goto(`${url}?2222`);
  await Promise.all([whenReady(page), whenReady(otherTab)]);

  assert.equal((await profileOf(await pressHotkey(page))).total(), 1111);
  assert.equal((await profileOf(await pressHotkey(otherTab))).total(), 2222);
  const own = await downloadFrom(page, () => page.evaluate('worker.postMessage("download")'));
  assert.equal((await profileOf(own)).total(), 1111);
  await expectDownloads(page, 1, () => page.keyboard.press("Control+Shift+H"));
  assert.equal(await page.evaluate("messages"), 1);
});
