import { chromium } from "playwright-core";
import { findBrowser } from "../js/session/browsers.js";

export function launchChromium() {
  return chromium.launch({
    executablePath: findBrowser("chromium"),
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
