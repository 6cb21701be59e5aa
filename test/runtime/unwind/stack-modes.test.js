import assert from "node:assert/strict";
import { browserNamed } from "../../helpers/browsers.js";
import { assertStackMode, build } from "../../helpers/build.js";
import { exportFrom, openPage, whenReady, writePage } from "../../helpers/pages.js";
import { Profile } from "../../helpers/profile.js";
import { BROWSERS, STACK_MODES, testVariants } from "../../helpers/variants.js";

testVariants(
  "each stack mode works in a browser",
  { browser: BROWSERS, stacks: STACK_MODES },
  async ({ browser, stacks }, t) => {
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
    const { page } = await openPage(t, await browserNamed(browser), app.folder);
    await whenReady(page);
    await page.evaluate("new Promise((done) => setTimeout(act) && setTimeout(done))");
    const profile = new Profile(await exportFrom(page));
    assert.equal(profile.stackOf(111), "leak;make;malloc");
    if (browser === "Firefox" && stacks === "engine") {
      assert.match(profile.stackOf(222), /^\(outer frames omitted\);(leak_below;)+make;malloc$/);
    } else {
      assert.equal(profile.stackOf(222), `${"leak_below;".repeat(300)}make;malloc`);
    }
    assertStackMode(JSON.parse(await page.evaluate("getSnapshotJson()")), stacks);
  },
);
