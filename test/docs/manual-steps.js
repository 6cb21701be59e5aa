// What a page asks its reader to do in words. Each step gets the project's folder and the test.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { cpSync, symlinkSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { chromium } from "playwright-core";
import sirv from "sirv";
import { findBrowser } from "../../js/session/browsers.js";
import { pressHotkey } from "../../scripts/browser.js";
import { startProfileServer } from "../helpers/profile-server.js";
import { ROOT } from "./markdown.js";

const launchOptions = () => ({
  executablePath: findBrowser("chromium"),
  args: ["--disable-background-networking"],
});

/** Serves the folder until the test ends, and returns its URL. */
async function serve(folder, t) {
  const server = createServer(sirv(folder, { dev: true }));
  t.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

/** The numbered list of hotkey.md. */
async function takeTwoSnapshots(folder, t) {
  const browser = await chromium.launch(launchOptions());
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`${await serve(folder, t)}/notes.html`);
  for (const notes of [1, 5]) {
    for (let note = 0; note < notes; note++) {
      await page.click("#open");
      await page.click("#close");
    }
    const download = await pressHotkey(page);
    await download.saveAs(join(folder, download.suggestedFilename()));
  }
}

/** The configuration that playwright.md expects its reader to have. */
async function configurePlaywright(folder, t) {
  const use = { baseURL: await serve(folder, t), launchOptions: launchOptions() };
  writeFileSync(
    join(folder, "playwright.config.mjs"),
    `export default ${JSON.stringify({ use })};`,
  );
}

/** The project of finding-a-leak.md, with the Vite and the nlohmann/json that setup.sh installs. */
function prepareViewer(folder) {
  const installed = (path) => join(ROOT, ".toolchain", path);
  cpSync(join(folder, "viewer"), folder, { recursive: true });
  cpSync(installed("cpp-libraries/usr/include/nlohmann"), join(folder, "third_party/nlohmann"), {
    recursive: true,
  });
  symlinkSync(installed("bundlers/node_modules/.bin/vite"), join(folder, "node_modules/.bin/vite"));
}

/** The server of pyroscope.md, which must be sent one profile that has its names and labels. */
async function startPyroscope(_folder, t) {
  const { origin, profiles } = await startProfileServer(t);
  process.env.PYROSCOPE = origin;
  t.after(() => {
    const [{ labels }] = profiles[0].samples.filter(({ names }) => names.includes("send_receipt"));
    assert.match(labels.release, /^1\.[45]$/);
  });
}

/** The users of production.md, and the server that keeps their uploads. */
async function letUsersEditNotes(folder, t) {
  const send = sirv(folder, { dev: true });
  const server = createServer(async (request, response) => {
    if (request.url !== "/profiles") return send(request, response);
    writeFileSync(join(folder, `uploads/${randomUUID()}.pb`), await buffer(request));
    response.end();
    server.emit("upload");
  });
  t.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await chromium.launch(launchOptions());
  t.after(() => browser.close());
  for (let user = 0; user < 3; user++) {
    const page = await browser.newPage();
    await page.goto(`http://127.0.0.1:${server.address().port}/notes.html`);
    await page.waitForSelector("#open:enabled");
    await page.evaluate(() => {
      for (let note = 0; note < 2000; note++)
        for (const button of document.querySelectorAll("button")) button.click();
    });
    await Promise.all([once(server, "upload"), page.goto("about:blank")]);
  }
}

export const MANUAL_STEPS = {
  letUsersEditNotes,
  startPyroscope,
  takeTwoSnapshots,
  configurePlaywright,
  prepareViewer,
};
