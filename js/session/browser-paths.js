// Where Linux, macOS and Windows keep a browser's program.
import { posix, win32 } from "node:path";

/**
 * @typedef {object} System
 * @property {string} platform as in `process.platform`
 * @property {Record<string, string | undefined>} env
 * @property {string} home the user's folder
 * @property {(folder: string) => string[]} list the names in a folder, or none if it is missing
 */

const CHROME_FOR_TESTING = "Google Chrome for Testing.app";

// Each list is in order of preference. `linux` serves every other Unix too.
const PLACES = {
  chromium: {
    onPath: [
      "chromium",
      "chromium-browser",
      "google-chrome",
      "google-chrome-stable",
      "chrome",
      "microsoft-edge",
      "microsoft-edge-stable",
      "msedge",
    ],
    darwin: ["Google Chrome.app", "Chromium.app", "Microsoft Edge.app"],
    win32: [
      "Google/Chrome/Application/chrome.exe",
      "Chromium/Application/chrome.exe",
      "Microsoft/Edge/Application/msedge.exe",
    ],
  },
  firefox: {
    onPath: ["firefox", "firefox-esr"],
    darwin: ["Firefox.app", "Firefox Developer Edition.app", "Firefox Nightly.app"],
    win32: ["Mozilla Firefox/firefox.exe", "Firefox Developer Edition/firefox.exe"],
  },
};

// Inside one of Playwright's chromium-REVISION folders. The layout has changed between its releases.
const IN_PLAYWRIGHT = {
  linux: ["chrome-linux64/chrome", "chrome-linux-arm64/chrome", "chrome-linux/chrome"],
  darwin: [
    `chrome-mac-arm64/${CHROME_FOR_TESTING}`,
    `chrome-mac-x64/${CHROME_FOR_TESTING}`,
    "chrome-mac/Chromium.app",
  ],
  win32: ["chrome-win64/chrome.exe", "chrome-win/chrome.exe"],
};

/**
 * The program inside a macOS app bundle. Any other path is returned as it is.
 * @param {string} path
 */
export function programOf(path) {
  const name = /([^/]+)\.app\/?$/.exec(path)?.[1];
  if (!name) return path;
  return posix.join(path, "Contents/MacOS", name.startsWith("Firefox") ? "firefox" : name);
}

/**
 * @param {"chromium" | "firefox"} name
 * @param {System} system
 */
function installedPaths(name, { platform, env, home }) {
  if (platform === "darwin") {
    const folders = ["/Applications", posix.join(home, "Applications")];
    return PLACES[name].darwin.flatMap((app) => folders.map((folder) => posix.join(folder, app)));
  }
  if (platform !== "win32") return [];
  const folders = [env.ProgramFiles, env["ProgramFiles(x86)"], env.LOCALAPPDATA];
  return PLACES[name].win32.flatMap((program) =>
    folders.flatMap((folder) => (folder ? win32.join(folder, program) : [])),
  );
}

/**
 * The newest comes first.
 * @param {System} system
 */
function playwrightChromiumPaths({ platform, env, home, list }) {
  const kind = platform === "win32" || platform === "darwin" ? platform : "linux";
  const { join } = kind === "win32" ? win32 : posix;
  const caches = {
    linux: env.XDG_CACHE_HOME || join(home, ".cache"),
    darwin: join(home, "Library/Caches"),
    win32: env.LOCALAPPDATA || join(home, "AppData/Local"),
  };
  const folder = env.PLAYWRIGHT_BROWSERS_PATH || join(caches[kind], "ms-playwright");
  return list(folder)
    .filter((name) => /^chromium-\d+$/.test(name))
    .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
    .flatMap((name) => IN_PLAYWRIGHT[kind].map((program) => join(folder, name, program)));
}

/**
 * The programs to try, in order. One with no folder is to be looked for on PATH.
 * @param {"chromium" | "firefox"} name
 * @param {System} system
 */
export function browserPaths(name, system) {
  const extension = system.platform === "win32" ? ".exe" : "";
  const common = [
    ...PLACES[name].onPath.map((program) => program + extension),
    ...installedPaths(name, system),
  ];
  // Playwright's Firefox is a patched one, for Playwright alone to drive.
  if (name === "firefox") return common.map(programOf);
  // cmd keeps the quotes of `set CHROME_PATH="…"` in the value.
  const chosen = system.env.CHROME_PATH?.replace(/^"(.*)"$/, "$1");
  return [...(chosen ? [chosen] : []), ...common, ...playwrightChromiumPaths(system)].map(
    programOf,
  );
}
