// The report of a large recording: its size, and how soon it shows, against speedscope.
import { statSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { launchChromium } from "../scripts/browser.js";
import { recordManyStacks } from "./analysis.js";
import { formatRatio, judge, measureCommand, median, printTable } from "./measure.js";
import { folder } from "./programs.js";

const SPEEDSCOPE = fileURLToPath(
  new URL("../node_modules/speedscope/dist/release/index.html", import.meta.url),
);

async function secondsToOpen(browser, open) {
  const page = await browser.newPage();
  const start = performance.now();
  await open(page);
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
  const seconds = (performance.now() - start) / 1000;
  await page.close();
  return seconds;
}

export async function benchReport({ rounds }) {
  const recording = recordManyStacks(100_000, 1000);
  const [report, snapshot] = ["report.html", "last.speedscope.json"].map(
    (name) => `${folder}/${name}`,
  );
  measureCommand(["report", recording, "--out", report]);
  measureCommand(["export", recording, "--out", snapshot]);
  const ways = [
    async (page) => {
      await page.goto(pathToFileURL(report).href);
      await page.locator(".flame button").first().waitFor();
    },
    async (page) => {
      await page.goto(pathToFileURL(SPEEDSCOPE).href);
      await page.setInputFiles("input[type=file]", snapshot);
      await page.getByText("Native Memory Allocations").first().waitFor({ timeout: 0 });
    },
  ];
  const times = [[], []];
  const browser = await launchChromium();
  try {
    for (let round = 0; round < Math.min(rounds, 5); round++) {
      for (const [i, open] of ways.entries()) times[i].push(await secondsToOpen(browser, open));
    }
  } finally {
    await browser.close();
  }
  const [ours, theirs] = times.map(median);
  const megabytes = (path) => statSync(path).size / 2 ** 20;
  printTable([
    ["100,000 stacks", "file", "opens in"],
    ["the report, 1,000 snapshots", `${megabytes(report).toFixed(1)} MB`, `${ours.toFixed(2)} s`],
    ["speedscope, the last one", `${megabytes(snapshot).toFixed(1)} MB`, `${theirs.toFixed(2)} s`],
  ]);
  judge(megabytes(report) < 20, "the report is under 20 MB");
  judge(
    ours <= theirs,
    `it opens in ${formatRatio(ours / theirs)} of speedscope's time, at most 1×`,
  );
}
