import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { steady } from "../helpers/apps.js";
import { browserNamed } from "../helpers/browsers.js";
import { newFolder } from "../helpers/build.js";
import { succeedWith } from "../helpers/cli.js";
import { openPage, writePage } from "../helpers/pages.js";
import { testVariants } from "../helpers/variants.js";

// Chromium's under some POSIX locales. WebKit runs under LANG=C.UTF-8, and so has "C" of its own.
const BAD_LANGUAGE = `<script>
  Object.defineProperty(Navigator.prototype, "language", { value: "en-US@posix" });
</script>`;

testVariants(
  "the report opens where Intl refuses the browser's language",
  { browser: { test: ["Chromium"], matrix: ["WebKit"] } },
  async ({ browser }, t) => {
    const folder = newFolder();
    const report = `${folder}/report.html`;
    await succeedWith(["report", await steady(), "--out", report]);
    // The report's own content policy would forbid the script if it came later.
    writePage({ folder }, (browser === "Chromium" ? BAD_LANGUAGE : "") + readFileSync(report));
    const { page } = await openPage(t, await browserNamed(browser), folder);
    await page.waitForFunction(() => document.querySelector(".uplot canvas") !== null);
    const text = await page.evaluate("document.body.textContent");
    assert.match(text, /This is a leak.*16 bytes a cycle/s);
  },
);
