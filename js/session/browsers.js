// Starts the user's own Chromium or Firefox, headless and able to collect garbage on demand.
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import which from "which";
import { InputError, ProgramError } from "../analysis/errors.js";
import { browserPaths, programOf } from "./browser-paths.js";

/** @param {string} folder */
function list(folder) {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}

/** @param {"chromium" | "firefox"} name */
export function findBrowser(name) {
  const system = { platform: process.platform, env: process.env, home: homedir(), list };
  for (const [i, program] of browserPaths(name, system).entries()) {
    const path = which.sync(program, { nothrow: true });
    if (path) return path;
    if (i === 0 && name === "chromium" && process.env.CHROME_PATH)
      console.error("emheap: warning: CHROME_PATH names no program, so it is ignored.");
  }
  throw new InputError(
    `there is no ${name} on PATH or in the usual places. Install it, or give its program with --browser-path.`,
  );
}

/**
 * @param {"chromium" | "firefox"} name
 * @param {string} [executablePath]
 */
export async function launchBrowser(name, executablePath = findBrowser(name)) {
  // Puppeteer is slow to load, and most commands never start a browser.
  /** @type {typeof import("puppeteer-core")} */
  const puppeteer = createRequire(import.meta.url)("../../dist/puppeteer.cjs");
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
    .launch({
      ...browserOptions,
      ...signals,
      browser,
      executablePath: programOf(executablePath),
      protocolTimeout: 0,
    })
    .catch((error) => {
      throw new ProgramError(`cannot start ${executablePath}: ${error.message}`);
    });
}
