// The leak check for Playwright tests: finds the page's instances, and attaches their recordings.
import { mkdirSync, writeFileSync } from "node:fs";
import { FETCH_TIMEOUT_MS } from "../bridge/scripts.js";
import { findAgents, NOT_LINKED } from "../session/driver.js";
import { scriptsOfPage } from "../session/scripts.js";
import { sleep } from "../session/timers.js";
import { planTest, runTest } from "./leak-test.js";

const LOADING_TIMEOUT_MS = 5000;

/**
 * Waits until a profiled module has loaded, in the page or in one of its workers.
 * @param {import("@playwright/test").Page} page
 * @param {boolean} areNeeded
 */
async function waitForAgents(page, areNeeded) {
  for (const since = Date.now(); ; await sleep(100)) {
    const found = await findAgents(page, {});
    if (found.agents.length > 0) return found;
    const isOver = !found.isLinked && Date.now() - since > LOADING_TIMEOUT_MS;
    if (page.isClosed() || (isOver && areNeeded)) throw new Error(`${page.url()} ${NOT_LINKED}`);
    if (isOver) return found;
  }
}

/**
 * Requests the scripts with the page's cookies, but not from the page, whose test may be watching it.
 * @param {import("@playwright/test").Page} page
 * @param {string[]} files
 */
function getScripts(page, files) {
  return scriptsOfPage(files, {
    urls: page.frames().map((frame) => frame.url()),
    inspect: () => page.context().newCDPSession(page),
    async request(url, base) {
      try {
        const response = await page.request.get(new URL(url, base).href, {
          timeout: FETCH_TIMEOUT_MS,
        });
        return response.ok() ? await response.body() : undefined;
      } catch {
        return undefined;
      }
    },
  });
}

/** The TestInfo of the running test, or undefined under a runner other than Playwright's. */
async function runningTest() {
  try {
    return (await import("@playwright/test")).test.info();
  } catch {
    return undefined;
  }
}

/**
 * @param {import("@playwright/test").TestInfo} testInfo
 * @param {Buffer} recording
 */
async function attach(testInfo, recording) {
  const count = testInfo.attachments.filter(({ name }) => name.endsWith(".emheap")).length;
  const name = count > 0 ? `heap-${count + 1}.emheap` : "heap.emheap";
  mkdirSync(testInfo.outputDir, { recursive: true });
  writeFileSync(testInfo.outputPath(name), recording);
  await testInfo.attach(name, { path: testInfo.outputPath(name) });
}

/** @type {typeof import("./playwright.d.ts").expectNoLeak} */
export async function expectNoLeak(page, action, options = {}) {
  const plan = planTest(action, options);
  if (typeof page.requestGC !== "function") {
    throw new TypeError(
      "expectNoLeak needs a page of Playwright 1.48 or later, which can force garbage collection. Update @playwright/test.",
    );
  }
  const testInfo = options.testInfo ?? (await runningTest());
  const { instances, failures, result } = await runTest(
    plan,
    page,
    (areNeeded) => waitForAgents(page, areNeeded),
    (files) => getScripts(page, files),
  );
  if (testInfo) for (const { recording } of instances) await attach(testInfo, recording);
  if (failures.length > 0) throw new Error([...failures, ...result.warnings].join("\n"));
  if (!instances.some(({ isJudged }) => isJudged))
    throw new Error("The action left the page, and its heap with it. It must stay on the page.");
  return result;
}
