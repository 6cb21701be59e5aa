// In a page: the hotkey, downloads, and "emheap/page" for a module that lives in a Worker.
import assert from "node:assert/strict";
import { readFileSync, realpathSync } from "node:fs";
import { relative } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { linkApp } from "./support/app.js";
import { appPage, launchOptions } from "./support/browser.js";
import { ask, PACKAGE, resolveImport } from "./support/emheap.js";
import { assertHas, isList } from "./support/expect.js";
import { assertExport, downloadName } from "./support/formats.js";
import { portFlag } from "./support/link.js";
import { serve } from "./support/server.js";

const DEFAULTS =
  "stacks=stamped:callers=all:sample=0:budget=auto:interval=0:namespace=emheap:hotkey=true:banner=true";

const workerPage = (specifier, imports = {}) => `<!doctype html>
<script type="importmap">${JSON.stringify({ imports })}</script>
<script type="module">
  import { downloadSnapshot } from "${specifier}";
  window.imported = downloadSnapshot;
  window.worker = new Worker("worker.js");
  worker.onmessage = ({ data }) => { document.title = data; };
</script>`;

// An import map does for "emheap/page" what a bundler would.
const exported = relative(realpathSync(PACKAGE), resolveImport("emheap/page"));

const folder = await linkApp([portFlag(DEFAULTS)], {
  "index.html": appPage("app.js", "app._take_many(3, 1000);"),
  "by-name.html": workerPage("emheap/page", { "emheap/page": `./node_modules/emheap/${exported}` }),
  "by-path.html": workerPage("./node_modules/emheap/js/page/index.js"),
  "worker.js": `importScripts("app.js");
    create().then((app) => {
      app._take_many(3, 1000);
      onmessage = ({ data }) => app.emheap.downloadSnapshot(data);
      postMessage("ready");
    });`,
});
const quiet = await linkApp([portFlag("hotkey=false", "banner=false", "budget=2MB")], {
  "index.html": appPage(),
});

const browser = await chromium.launch(launchOptions());
after(() => browser.close());
const context = await browser.newContext();
context.setDefaultTimeout(120_000);
const sites = new Map([
  [folder, await serve(folder)],
  [quiet, await serve(quiet)],
]);

async function open(t, site, name) {
  const page = await context.newPage();
  t.after(() => page.close());
  const lines = [];
  page.on("console", (message) => message.type() !== "error" && lines.push(message.text()));
  await page.goto(sites.get(site) + name);
  await page.waitForFunction("document.title === 'ready'");
  return { page, lines };
}

const pressHotkey = (page) => page.keyboard.press("Control+Shift+H");

/** Does `act`, and returns the first download after it began. */
async function downloadFrom(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return { name: download.suggestedFilename(), path: await download.path() };
}

async function assertDownloads(page, format, act) {
  const { name, path } = await downloadFrom(page, act);
  assert.match(name, downloadName(format));
  await assertExport(format, readFileSync(path), { take_many: 3000 });
}

/** Downloads come in order, so `act` started none if a later one is the first to arrive. */
async function assertNoDownload(page, act) {
  const { name } = await downloadFrom(page, async () => {
    await act();
    await page.evaluate("downloadSnapshot('collapsed')");
  });
  assert.match(name, downloadName("collapsed"));
}

test("with every default spelled out: the banner, the hotkey and the globals", async (t) => {
  const { page, lines } = await open(t, folder, "index.html");
  assert.notEqual(lines.length, 0);
  assertHas(JSON.parse(await page.evaluate("emheap.getSnapshotJson()")), {
    liveBytes: 3000,
    stacks: "stamped",
    sampleBytes: 0,
  });
  await assertDownloads(page, "speedscope", () => pressHotkey(page));
  await assertDownloads(page, "perfview", () => page.evaluate("downloadSnapshot('perfview')"));
  const { path } = await downloadFrom(page, () => page.evaluate("downloadSnapshot('recording')"));
  const caller = { name: "onReady", kind: "script", file: /index\.html$/, line: 7 };
  assertHas(await ask(["top", path, "--at", "hotkey"]), {
    snapshot: { number: 1 },
    stacks: [{ liveBytes: 3000, frames: [{ name: "malloc" }, { name: "take_many" }, caller] }],
  });
});

test("hotkey=false and banner=false", async (t) => {
  const { page, lines } = await open(t, quiet, "index.html");
  await assertNoDownload(page, () => pressHotkey(page));
  assert.deepEqual(lines, []);
});

test("emheap_write is a download, and collectCpuSamples works", async (t) => {
  const { page } = await open(t, folder, "index.html");
  const write = () => page.evaluate("app.ccall('write_file', 'number', ['string'], ['heap.pb'])");
  const { name, path } = await downloadFrom(page, write);
  assert.equal(name, "heap.pb");
  await assertExport("pprof", readFileSync(path), { take_many: 3000 });

  const profile = await page.evaluate(`emheap.collectCpuSamples({ durationSeconds: 0.05 })
    .then((bytes) => new Response(bytes).json())`);
  assertHas(profile, { nodes: { 0: { callFrame: { functionName: "(root)" } } }, samples: isList });
});

const runOut = (page, listener) =>
  page.evaluate(`emheap.on("out-of-memory", ${listener}); try { app._take(1e9); } catch {}`);

test("running out of memory downloads the profile", async (t) => {
  const { page } = await open(t, folder, "index.html");
  await assertDownloads(page, "speedscope", () => runOut(page, "() => {}"));
});

for (const listener of ["(event) => event.preventDefault()", "() => false"]) {
  test(`the listener ${listener} declines that download`, async (t) => {
    const { page } = await open(t, folder, "index.html");
    await assertNoDownload(page, () => runOut(page, listener));
  });
}

for (const name of ["by-name.html", "by-path.html"]) {
  test(`emheap/page, imported ${name.slice(0, -5)}, serves a module in a Worker`, async (t) => {
    const { page } = await open(t, folder, name);
    await assertDownloads(page, "speedscope", () => pressHotkey(page));
    await assertDownloads(page, "perfview", () => page.evaluate("downloadSnapshot('perfview')"));
    await assertDownloads(page, "speedscope", () => page.evaluate("imported()"));
    await assertDownloads(page, "pprof", () => page.evaluate("worker.postMessage('pprof')"));
  });
}
