// `run --attach` for a page: runs dist/attach.js before the app's own code, in each frame and worker.
import { readFileSync } from "node:fs";

/**
 * Chromium holds a new worker until Puppeteer lets it run, and this listener comes before that. Firefox
 * has no such moment.
 * @param {import("puppeteer-core").Page} page
 * @param {"chromium" | "firefox"} browser
 */
export async function attachInPage(page, browser) {
  const script = readFileSync(new URL("../../dist/attach.js", import.meta.url), "utf8");
  await page.evaluateOnNewDocument(script);
  if (browser !== "chromium") return;
  const expression = `if ("WorkerGlobalScope" in globalThis) { ${script} }`;
  (await page.createCDPSession()).connection()?.on("sessionattached", (session) => {
    session.send("Runtime.evaluate", { expression }).catch(() => {}); // It may have ended.
  });
}
