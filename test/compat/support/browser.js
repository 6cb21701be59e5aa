// The Chromium on PATH, and a page for programs/app.c.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function findChromium() {
  const folders = process.env.PATH.split(delimiter);
  const path = NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(
    existsSync,
  );
  assert.ok(path, "there is no chromium on PATH");
  return path;
}

/** For Playwright. */
export const launchOptions = () => ({
  executablePath: findChromium(),
  args: ["--disable-background-networking"],
});

/** A page whose instance is the global `app`, once its title is "ready". */
export const appPage = (script = "app.js", then = "") => `<!doctype html>
<script src="${script}"></script>
<script>
  create().then(function onReady(app) {
    window.app = app;
    document.title = "ready";
    ${then}
  });
</script>`;

/** A scenario for that page. Its setup takes 500 bytes, and each cycle loses 64. */
export const LEAKY_SCENARIO = `
  export async function setup(page) {
    await page.waitForFunction("document.title === 'ready'");
    await page.evaluate("app._take_many(1, 500)");
  }
  export default (page) => page.evaluate("app._take(64)");`;
