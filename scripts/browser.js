import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

export function findOnPath(name) {
  const path = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
  if (!path)
    throw new Error(`There is no ${name} on PATH. Run this through make, which finds one.`);
  return path;
}

export function launchChromium() {
  return chromium.launch({
    executablePath: findOnPath("chromium"),
    // speedscope needs WebGL.
    args: [
      "--disable-background-networking",
      "--use-angle=swiftshader",
      "--enable-unsafe-swiftshader",
    ],
  });
}

/** Does `act`, and returns the download that it starts. */
export async function downloadFrom(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return download;
}

export function pressHotkey(page) {
  return downloadFrom(page, () => page.keyboard.press("Control+Shift+H"));
}
