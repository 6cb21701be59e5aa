// emheap report, and emheap run --live, as Chromium shows them. Only what the flags decide is
// pinned, and not the page's layout.
import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { SOURCES, saved } from "./recordings/record.js";
import { linkApp, PROGRAMS } from "./support/app.js";
import { startEmheap } from "./support/background.js";
import { launchOptions } from "./support/browser.js";
import { emheap } from "./support/emheap.js";
import { portFlag } from "./support/link.js";
import { newFolder } from "./support/process.js";

const browser = await chromium.launch(launchOptions());
after(() => browser.close());
const page = await browser.newPage();
page.setDefaultTimeout(120_000);

const waitForText = (text) => page.getByText(text).first().waitFor({ state: "attached" });

/** Opens a report that names `name`, and turns to its source view. */
async function openSource(url, name) {
  await page.goto(url);
  await waitForText(name);
  // The page may draw before it listens for keys.
  for (let tries = 0; tries < 1000 && page.url() === url; tries++) await page.keyboard.press("4");
  assert.notEqual(page.url(), url, "the view is in the URL's fragment");
}

async function assertLacksText(text) {
  await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done, 100)))");
  assert.equal(await page.getByText(text).count(), 0);
}

async function writeReport(flags, cwd) {
  const out = join(newFolder(), "report.html");
  await emheap(["report", saved("leaky.emheap"), "--out", out, ...flags], { cwd });
  return pathToFileURL(out).href;
}

// It is in editor.c, within 20 lines of every line that allocates much.
const EDITOR_TEXT = "static void load_font(void)";

test("report --out is one file, with the sources beneath each --source-root", async () => {
  const url = await writeReport(["--source-root", SOURCES, "--source-root", newFolder()]);
  const requests = [];
  const note = (request) => /^(https?|file):/.test(request.url()) && requests.push(request.url());
  page.on("request", note);
  await openSource(url, "forget_undo");
  await waitForText(EDITOR_TEXT);
  page.off("request", note);
  assert.deepEqual(requests, [url]);
});

test("report takes sources from the current folder, unless --no-sources", async () => {
  await openSource(await writeReport([], SOURCES), "forget_undo");
  await waitForText(EDITOR_TEXT);
  await openSource(await writeReport(["--no-sources"], SOURCES), "forget_undo");
  await assertLacksText(EDITOR_TEXT);
});

test("run --live serves the report, with --source-root and --no-sources", async (t) => {
  const appText = "The tests of the report look for this comment.";
  const cwd = await linkApp(["-g", portFlag()], {
    "main.js": `require("./app.js")().then((app) => app._take_many(3, 1000));`,
  });
  for (const hasSources of [true, false]) {
    const flags = ["--source-root", PROGRAMS, ...(hasSources ? [] : ["--no-sources"])];
    const command = startEmheap(t, ["run", "main.js", "--live", ...flags], cwd);
    const url = await command.waitFor(/http:\/\/(127\.0\.0\.1|localhost):\d+\/\S*(?=\s)/);
    await openSource(url, "take_many");
    await (hasSources ? waitForText(appText) : assertLacksText(appText));
    await page.goto("about:blank");
    await command.interrupt();
  }
});
