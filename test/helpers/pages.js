// Serves an app's folder, and works its page.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { serve } from "../../js/session/serve.js";
import { eventually } from "./eventually.js";
import { Profile } from "./profile.js";

export function writePage(app, body) {
  writeFileSync(`${app.folder}/index.html`, `<!doctype html><meta charset="utf-8">${body}`);
}

/**
 * Two pages for spritesApp, whose `work()` drops a Sprite and loses a Tile. In lazy.html its first call
 * starts the module. In workers.html it runs in a worker, and the page has an idle instance of its own.
 */
export function writeLazyPages({ folder }) {
  const work = "app ??= await create(); app.makeSprite(); new app.Tile();";
  const page = (script) =>
    `<!doctype html><script src="app.js"></script><script>${script}</script>`;
  writeFileSync(`${folder}/lazy.html`, page(`let app; async function work() { ${work} }`));
  writeFileSync(
    `${folder}/worker.js`,
    `importScripts("app.js"); let app; onmessage = async () => { ${work} postMessage(0); };`,
  );
  writeFileSync(
    `${folder}/workers.html`,
    page(`const idle = create(), worker = new Worker("worker.js");
      const work = () => new Promise((done) => { worker.onmessage = () => done(); worker.postMessage(0); });`),
  );
}

/** Opens a folder's page for the length of a test. `lines` collects the console's, except in WebKit. */
export async function openPage(t, browser, folder, path = "") {
  const server = await serve(folder);
  const page = await browser.newPage();
  t.after(async () => {
    await page.close();
    server.close();
  });
  const lines = [];
  // The browser's request for an icon fails.
  const isNoise = (text) => /^Failed to load resource.*404/.test(text);
  page.on?.("console", (message) => isNoise(message.text()) || lines.push(message.text()));
  page.on?.("pageerror", (error) => lines.push(`uncaught ${error.message}`));
  await page.goto(server.url + path);
  return { page, lines, url: server.url };
}

export function whenReady(page) {
  return page.waitForFunction(() => document.title === "ready");
}

export async function exportFrom(page) {
  return Buffer.from(await page.evaluate(() => new TextDecoder().decode(emheap.exportSnapshot())));
}

export const profileOf = async (download) => new Profile(readFileSync(await download.path()));

/**
 * Returns the downloads of `act`, which must be `count`. Those may wait for source maps, so they come
 * first. Then a download of another format gives any surplus one the time to arrive.
 */
export async function expectDownloads(page, count, act) {
  const downloads = [];
  const note = (download) => downloads.push(download);
  page.on("download", note);
  await act();
  await eventually(() => assert.ok(downloads.length >= count, `${downloads.length} downloads`));
  await Promise.all([
    page.waitForEvent("download", (download) => download.suggestedFilename().includes("PerfView")),
    page.evaluate(() => downloadSnapshot("perfview")),
  ]);
  page.off("download", note);
  assert.equal(downloads.length - 1, count);
  return downloads.slice(0, count);
}
