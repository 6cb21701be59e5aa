// One browser of each kind for the tests of a file. Each starts when a test first asks for it.
import { after } from "node:test";

const LAUNCHERS = {
  Chromium: async () => (await import("../../scripts/browser.js")).launchChromium(),
  // Playwright drives only its own build of Firefox, so this is a Puppeteer browser.
  Firefox: async () => (await import("../../js/session/browsers.js")).launchBrowser("firefox"),
  WebKit: async () => (await import("./webkit.js")).launchWebKit(),
};

const started = {};
after(() => Promise.all(Object.values(started).map(async (browser) => (await browser).close())));

export function browserNamed(name) {
  started[name] ??= LAUNCHERS[name]();
  return started[name];
}

export const chromium = () => browserNamed("Chromium");
