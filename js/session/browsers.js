// Starts the user's own Chromium or Firefox, headless and able to collect garbage on demand.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { InputError } from "../analysis/errors.js";

const COMMANDS = {
  chromium: ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"],
  firefox: ["firefox", "firefox-esr"],
};

const USUAL_PLACES = {
  chromium: [
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  ],
  firefox: [
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "C:\\Program Files\\Mozilla Firefox\\firefox.exe",
  ],
};

/** @param {"chromium" | "firefox"} name */
export function findBrowser(name) {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  const candidates = COMMANDS[name].flatMap((command) =>
    folders.map((folder) => join(folder, command)),
  );
  const path = [...candidates, ...USUAL_PLACES[name]].find(existsSync);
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
  const { default: puppeteer } = await import("puppeteer-core");
  const own =
    name === "firefox"
      ? { extraPrefsFirefox: { "dom.testing.testutils.enabled": true } }
      : {
          args: [
            "--js-flags=--expose-gc",
            "--enable-unsafe-swiftshader",
            ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
          ],
          downloadBehavior: /** @type {const} */ ({ policy: "deny" }),
        };
  const browser = name === "firefox" ? "firefox" : "chrome";
  const signals = { handleSIGINT: false, handleSIGTERM: false };
  return puppeteer
    .launch({ ...own, ...signals, browser, executablePath, protocolTimeout: 0 })
    .catch((error) => {
      throw new InputError(`cannot start ${executablePath}: ${error.message}`);
    });
}
