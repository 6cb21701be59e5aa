// Picking moments and ranges, zooming, and the peak.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { saved } from "../helpers/cli.js";
import { eventually } from "../helpers/eventually.js";
import { CURRENT_LINE, leaksReport, rowsOf, SCOPE } from "./support/reports.js";

// Chromium's under some POSIX locales. WebKit runs under LANG=C.UTF-8, and so has "C" of its own.
const BAD_LANGUAGE = `<script>
  Object.defineProperty(Navigator.prototype, "language", { value: "en-US@posix" });
</script>`;

/** Returns a function that gives the marks' labels which the chart drew last. */
async function watchLabels(page) {
  await page.run(() => {
    const { prototype } = CanvasRenderingContext2D;
    const { fillText, clearRect } = prototype;
    prototype.clearRect = function (...parameters) {
      window.drawn = [];
      clearRect.apply(this, parameters);
    };
    prototype.fillText = function (text, ...place) {
      window.drawn.push(text);
      fillText.call(this, text, ...place);
    };
  });
  return () => page.run(() => drawn.filter((text) => /^cycle/.test(text)));
}

export default {
  async "a drag selects a range, and every view follows"(open) {
    const page = await open(await leaksReport(), { filter: "lose_icon|churn" });
    await page.drag(0, 1);
    await page.see(
      SCOPE,
      /From cycle:1 .* to exit .*\+450 B live.*49.3 KB allocated, 48.9 KB freed/,
    );
    await page.seeBox("lose_icon, 450 B");
    await page.click("freed");
    await page.seeBox("churn, 48.9 KB");
    await page.press("3");
    await page.see(rowsOf("Functions"), /^lose_icon report.c\+450 B\+450 B450 B0 B450 B0 B\n/);
    await page.press("4");
    await page.see(CURRENT_LINE, "+450 B");

    await page.drag(0, 0);
    await page.see(SCOPE, /^At cycle:1 /);
    await page.focus("[role=slider]");
    await page.press("ArrowRight", "Shift+ArrowRight", "Shift+ArrowRight");
    await page.see(SCOPE, /From cycle:2 .* to cycle:4 .*\+100 B/);
  },

  async "the timeline numbers its cycles, zooms, and goes to the peak"(open) {
    const page = await open(await leaksReport(), { from: 3, at: 4 });
    const labels = await watchLabels(page);
    await page.click("Zoom in");
    await eventually(async () => assert.deepEqual(await labels(), ["cycle:3", "cycle:4"]));
    await page.drag(0, 0);
    await page.see(SCOPE, /^At cycle:3 /);
    await page.focus("[role=slider]");
    await page.press("ArrowLeft");
    await eventually(async () => assert.deepEqual(await labels(), ["cycle:2", "cycle:3"]));
    await page.press("-");
    await eventually(async () => assert.equal((await labels())[0], "cycle:1"));

    // Cycle 5 holds 50,000 bytes for a moment, and has freed them by its mark.
    await page.click("Go to the peak");
    await page.see(SCOPE, /^At cycle:5 .* peak/);
    await page.seeBox("churn, 48.8 KB");
  },

  async "the report opens where Intl refuses the browser's language"(open) {
    // The report's own content policy would forbid the script if it came later.
    const text = readFileSync(fileURLToPath(await leaksReport()), "utf8").replace(
      "<meta",
      `${BAD_LANGUAGE}<meta`,
    );
    const page = await open(pathToFileURL(saved("report.html", text)).href, {
      view: "functions",
      sort: "name",
    });
    await page.placeOf(".uplot canvas");
    await page.see(rowsOf("Functions"), /^append/);
  },
};
