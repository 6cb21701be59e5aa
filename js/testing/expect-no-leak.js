// The leak check for Playwright tests: repeats an action in a page, and judges the recording.
import { mkdirSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { check, DEFAULT_WARMUP, FEWEST_CYCLES } from "../analysis/check.js";
import { DEFAULT_DEPTH, describeCauses } from "../analysis/describe.js";
import { newAnalyzer, readSuppressions } from "../analysis/open.js";
import { ProfileFile } from "../analysis/profile-file.js";
import { parseSize } from "../analysis/sizes.js";
import { parseSuppressions } from "../analysis/suppressions.js";
import { CYCLE, CYCLES_START } from "../bridge/mark-labels.js";
import { collectAndMark, findAgents, NOT_COLLECTED, NOT_LINKED } from "../session/driver.js";

const STACKS_SHOWN = 5;
const LOADING_TIMEOUT_MS = 5000;

/**
 * Waits until a profiled module has loaded, in the page or in one of its workers.
 * @param {import("@playwright/test").Page} page
 */
async function waitForAgents(page) {
  for (const since = Date.now(); ; await sleep(100)) {
    const { agents, isLinked } = await findAgents(page, {});
    if (agents.length > 0) return agents;
    if (page.isClosed() || (!isLinked && Date.now() - since > LOADING_TIMEOUT_MS))
      throw new Error(`${page.url()} ${NOT_LINKED}`);
  }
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
  if (typeof page.requestGC !== "function") {
    throw new TypeError(
      "expectNoLeak needs a page of Playwright 1.48 or later, which can force garbage collection. Update @playwright/test.",
    );
  }
  const { cycles = 10, warmup = DEFAULT_WARMUP, suppressions = [] } = options;
  if (
    !(
      Number.isInteger(cycles) &&
      cycles >= FEWEST_CYCLES &&
      Number.isInteger(warmup) &&
      warmup >= 0
    )
  ) {
    throw new RangeError(
      `cycles must be a whole number of ${FEWEST_CYCLES} or more, and warmup one of 0 or more.`,
    );
  }
  const maxGrowth = parseSize(options.maxGrowth ?? 0, "maxGrowth");
  const filter = {
    suppressions:
      typeof suppressions === "string"
        ? readSuppressions(suppressions)
        : parseSuppressions(suppressions.join("\n"), "suppressions"),
  };
  const testInfo = options.testInfo ?? (await runningTest());

  const agents = await waitForAgents(page);
  let collected = true;
  for (let cycle = 0; cycle <= warmup + cycles; cycle++) {
    if (cycle > 0) await action(cycle);
    collected =
      (await collectAndMark(agents, cycle > 0 ? CYCLE : CYCLES_START, () => page.requestGC())) &&
      collected;
  }

  const verdicts = [];
  for (const text of (await Promise.all(agents.map((agent) => agent("recordings")))).flat()) {
    const recording = Buffer.from(text, "base64");
    if (testInfo) await attach(testInfo, recording);
    const file = new ProfileFile(newAnalyzer(), "the page's recording", recording);
    verdicts.push(check(file, filter, { maxGrowth, warmup, limit: STACKS_SHOWN }));
  }
  if (verdicts.length === 0)
    throw new Error("The action left the page, and its heap with it. It must stay on the page.");
  const warnings = [
    ...(collected ? [] : [NOT_COLLECTED]),
    ...verdicts.flatMap((verdict) => verdict.warnings),
  ];
  for (const warning of warnings) console.warn(`emheap: warning: ${warning}`);
  const checks = verdicts.flatMap((verdict) => verdict.checks);
  const failures = checks
    .filter(({ passed }) => !passed)
    .flatMap((failed) => [failed.message, ...describeCauses(failed, DEFAULT_DEPTH)]);
  if (failures.length > 0) throw new Error([...failures, ...warnings].join("\n"));
  return {
    bytesPerCycle: checks
      .filter(({ name }) => name === "growth")
      .reduce((sum, { value }) => sum + value, 0),
    warnings,
  };
}
