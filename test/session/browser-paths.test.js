// Windows and macOS are described as data here: their variables, and the files that they hold.
import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { test } from "node:test";
import { browserPaths } from "../../js/session/browser-paths.js";
import { executeNode, newFolder, ROOT } from "../helpers/build.js";

const LOCAL = "D:\\Users\\a b\\AppData\\Local";
const WINDOWS = {
  platform: "win32",
  home: "D:\\Users\\a b",
  env: {
    ProgramFiles: "D:\\Program Files",
    "ProgramFiles(x86)": "D:\\Program Files (x86)",
    LOCALAPPDATA: LOCAL,
  },
};
const MAC = { platform: "darwin", home: "/Users/a b", env: {} };
const LINUX = { platform: "linux", home: "/home/a", env: {} };

/** Asserts that each of `files` is found where it and only the ones after it exist. */
function assertPreference(name, system, files) {
  const list = (folder) =>
    files
      .filter((file) => file.startsWith(folder))
      .map((file) => file.slice(folder.length + 1).split(/[\\/]/)[0])
      .sort();
  const tried = browserPaths(name, { ...system, list });
  assert.deepEqual([...new Set(tried.filter((path) => files.includes(path)))], files);
}

test("Windows: CHROME_PATH, PATH, installed browsers, then Playwright's newest", () => {
  const env = { ...WINDOWS.env, CHROME_PATH: '"E:\\my tools\\brave.exe"' };
  assertPreference("chromium", { ...WINDOWS, env }, [
    "E:\\my tools\\brave.exe",
    "chrome.exe",
    "msedge.exe",
    "D:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
    `${LOCAL}\\Google\\Chrome\\Application\\chrome.exe`,
    "D:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe",
    `${LOCAL}\\ms-playwright\\chromium-1200\\chrome-win64\\chrome.exe`,
    `${LOCAL}\\ms-playwright\\chromium-999\\chrome-win\\chrome.exe`,
  ]);
  assertPreference("firefox", { ...WINDOWS, env }, [
    "firefox.exe",
    "D:\\Program Files\\Mozilla Firefox\\firefox.exe",
  ]);
});

test("macOS: the program inside each app bundle", () => {
  const cache = "/Users/a b/Library/Caches/ms-playwright";
  const testing = "Google Chrome for Testing";
  assertPreference("chromium", { ...MAC, env: { CHROME_PATH: "/opt/Brave Browser.app/" } }, [
    "/opt/Brave Browser.app/Contents/MacOS/Brave Browser",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Users/a b/Applications/Chromium.app/Contents/MacOS/Chromium",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    `${cache}/chromium-1200/chrome-mac-arm64/${testing}.app/Contents/MacOS/${testing}`,
    `${cache}/chromium-1140/chrome-mac/Chromium.app/Contents/MacOS/Chromium`,
  ]);
  assertPreference("firefox", MAC, [
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "/Applications/Firefox Developer Edition.app/Contents/MacOS/firefox",
  ]);
});

test("Linux: PATH, then Playwright's cache wherever its variables put it", () => {
  const program = "chromium-1200/chrome-linux64/chrome";
  for (const [env, cache] of [
    [{}, "/home/a/.cache/ms-playwright"],
    [{ XDG_CACHE_HOME: "/cache" }, "/cache/ms-playwright"],
    [{ PLAYWRIGHT_BROWSERS_PATH: "/browsers" }, "/browsers"],
  ]) {
    assertPreference("chromium", { ...LINUX, env }, [
      "chromium",
      "microsoft-edge",
      `${cache}/${program}`,
    ]);
  }
});

test("the search looks at this system's real files", async () => {
  const folder = newFolder(" a b");
  const [own, cached] = ["own", "cache/chromium-1200/chrome-linux64/chrome"].map(
    (name) => `${folder}/${name}`,
  );
  mkdirSync(dirname(cached), { recursive: true });
  for (const path of [own, cached]) writeFileSync(path, "", { mode: 0o755 });
  const script = 'console.log((await import("./js/session/browsers.js")).findBrowser("chromium"))';
  const find = (CHROME_PATH, cache) =>
    executeNode(["--input-type=module", "--eval", script], {
      cwd: ROOT,
      env: { PATH: folder, CHROME_PATH, PLAYWRIGHT_BROWSERS_PATH: `${folder}/${cache}` },
    });
  assert.equal((await find(own, "cache")).stdout, `${own}\n`);
  const stale = await find(`${folder}/missing`, "cache");
  assert.equal(stale.stdout, `${cached}\n`);
  assert.match(stale.stderr, /CHROME_PATH names no program/);
  assert.match((await find(undefined, "missing")).stderr, /no chromium on PATH.*--browser-path/);
});
