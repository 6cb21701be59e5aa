import assert from "node:assert/strict";
import { test } from "node:test";
import { launchChromium } from "../../../scripts/browser.js";
import { build } from "../../helpers/build.js";
import { exportFrom, launchFirefox, openPage, whenReady, writePage } from "../../helpers/pages.js";
import { Profile } from "../../helpers/profile.js";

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
