import assert from "node:assert/strict";
import { chromium } from "../helpers/browsers.js";
import { AS_MODULE, build, PROGRAMS, succeedInNode } from "../helpers/build.js";
import { expectDownloads, openPage, profileOf, writePage } from "../helpers/pages.js";
import { matrixTest } from "../helpers/variants.js";

matrixTest(
  "twenty instances keep apart, the hotkey covers them, and none stays alive",
  async (t) => {
    const flags = ["-O2", ...AS_MODULE, "-sEXPORTED_RUNTIME_METHODS=HEAPU8"];
    const app = await build("library.c", { flags, options: "banner=false" });
    const inNode = await succeedInNode(["--expose-gc", `${PROGRAMS}/instances.cjs`, app.script]);
    assert.equal(inNode.stdout, "0\n");

    writePage(app, '<script src="app.js"></script>');
    const { page } = await openPage(t, await chromium(), app.folder);
    await page.evaluate(async () => {
      window.apps = await Promise.all(Array.from({ length: 20 }, () => create()));
      window.memories = apps.map((app) => new WeakRef(app.HEAPU8.buffer));
      for (const [i, app] of apps.entries()) app._leak(1000 + i);
      apps.length = 3;
    });
    const aliveAfterCollecting = async () => {
      for (let i = 0; i < 3; i++) await page.requestGC();
      return page.evaluate(() => memories.filter((memory) => memory.deref()).length);
    };
    assert.equal(await aliveAfterCollecting(), 3);
    const downloads = await expectDownloads(page, 3, () => page.keyboard.press("Control+Shift+H"));
    const profiles = await Promise.all(downloads.map(profileOf));
    assert.deepEqual(profiles.map((profile) => profile.total()).sort(), [1000, 1001, 1002]);
    await page.evaluate("apps.length = 0");
    assert.equal(await aliveAfterCollecting(), 0);
  },
);
