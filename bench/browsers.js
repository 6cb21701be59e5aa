// The real programs in Chromium and Firefox: each run is a new page, timed from its first script.
import { writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import { launchBrowser } from "../js/session/browsers.js";
import { serve } from "../js/session/serve.js";
import { findWork } from "./comparison.js";
import {
  formatRatio,
  formatSpread,
  geometricMean,
  judgeAtMost,
  median,
  printTable,
} from "./measure.js";
import { build, folder, REAL_PROGRAMS } from "./programs.js";

// The targets for the geometric mean, and for the slowest program.
const BROWSERS = { chromium: [1.15, 1.35], firefox: [1.2] };

function writePage(script, work) {
  const page = script.replace(/js$/, "html");
  writeFileSync(
    page,
    `<script>
      var start = performance.now(), Module = { arguments: ["${work}"], print() {}, printErr() {} };
      var elapsed = new Promise((done) => { Module.postRun = () => done(performance.now() - start); });
    </script><script src="${basename(script)}"></script>`,
  );
  return `${basename(dirname(page))}/${basename(page)}`;
}

async function ratiosIn(browser, urls, rounds) {
  const ratios = [];
  for (let round = 0; round < rounds; round++) {
    const times = [];
    for (const i of round % 2 ? [1, 0] : [0, 1]) {
      const page = await browser.newPage();
      await page.goto(urls[i]);
      times[i] = await page.evaluate("elapsed");
      await page.close();
    }
    ratios.push(times[1] / times[0]);
  }
  return ratios;
}

export async function benchBrowsers({ rounds }) {
  const pages = REAL_PROGRAMS.map((name) => {
    const scripts = ["plain", "stamped"].map((variant) => build(name, variant));
    const work = findWork(name, scripts[0]);
    return scripts.map((script) => writePage(script, work));
  });
  const server = await serve(folder);
  const columns = [];
  const medians = {};
  for (const name of Object.keys(BROWSERS)) {
    const browser = await launchBrowser(name);
    const all = [];
    for (const pair of pages)
      all.push(
        await ratiosIn(
          browser,
          pair.map((page) => server.url + page),
          rounds,
        ),
      );
    medians[name] = all.map(median);
    columns.push([
      await browser.version(),
      ...all.map(formatSpread),
      formatRatio(geometricMean(medians[name])),
    ]);
    await browser.close();
  }
  server.close();
  printTable(
    ["stamped", ...REAL_PROGRAMS, "geometric mean"].map((title, i) => [
      title,
      ...columns.map((column) => column[i]),
    ]),
  );
  for (const [name, [mean, worst]] of Object.entries(BROWSERS)) {
    judgeAtMost(geometricMean(medians[name]), mean, `${name}, the geometric mean`);
    if (worst) judgeAtMost(Math.max(...medians[name]), worst, `${name}, at worst`);
  }
}
