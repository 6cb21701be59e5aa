// Starts the user's own Chromium or Firefox, headless and able to collect garbage on demand.
import which from "which";
import { InputError } from "../analysis/errors.js";

// Names to look for on PATH, and then where macOS and Windows install the browser.
const PROGRAMS = {
  chromium: [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  ],
  firefox: [
    "firefox",
    "firefox-esr",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
  ],
};

/** @param {"chromium" | "firefox"} name */
export function findBrowser(name) {
  const path = PROGRAMS[name]
    .map((program) => which.sync(program, { nothrow: true }))
    .find(Boolean);
  if (!path)
    throw new InputError(
      `there is no ${name} on PATH. Install it, or give its program with --browser-path.`,
    );
  return path;
}

/**
 * @param {"chromium" | "firefox"} name
 * @param {string} [executablePath]
 */
export async function launchBrowser(name, executablePath = findBrowser(name)) {
  // Puppeteer is slow to load, and most commands never start a browser.
  const { default: puppeteer } = await import("puppeteer-core");
  const browserOptions =
    name === "firefox"
      ? { extraPrefsFirefox: { "dom.testing.testutils.enabled": true } }
      : {
          args: [
            "--js-flags=--expose-gc",
            "--enable-unsafe-swiftshader", // WebGL with no GPU
            // Chromium refuses to start as root with its sandbox on.
            ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
          ],
          downloadBehavior: /** @type {const} */ ({ policy: "deny" }),
        };
  const browser = name === "firefox" ? "firefox" : "chrome";
  // `emheap run` handles these itself, to save the recording before the browser closes.
  const signals = { handleSIGINT: false, handleSIGTERM: false };
  return puppeteer
    .launch({ ...browserOptions, ...signals, browser, executablePath, protocolTimeout: 0 })
    .catch((error) => {
      throw new InputError(`cannot start ${executablePath}: ${error.message}`);
    });
}
