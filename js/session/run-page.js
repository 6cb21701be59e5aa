// Records a page in a headless browser. The page's agent (agent.js) sends the recordings through the
// console, which works even while the page is busy.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError } from "../analysis/errors.js";
import { PREFIX as BRIDGE_PREFIX } from "../bridge/console.js";
import { isControlFlow } from "../bridge/notes.js";
import { printableLines } from "../bridge/printable.js";
import { scriptFilesOf } from "../symbolize/symbolize.js";
import { agentScript } from "./agent.js";
import { attachInPage } from "./attach-in-page.js";
import { launchBrowser } from "./browsers.js";
import { collectAndMark, findAgents, nothingToProfile, readTotals } from "./driver.js";
import { loadScenario, runCycles } from "./scenario.js";
import { scriptsOfPage } from "./scripts.js";
import { serve } from "./serve.js";
import { withTimeout } from "./timers.js";

const POLL_MS = 100;
// A page with no profiled script this long after its last request was linked without the flag.
const LOADING_TIMEOUT_MS = 5000;
// With no scenario, the run ends once the heap has not changed for this long.
const QUIET_MS = 1000;
// How long a page that may be stuck gets for each step of ending.
const ENDING_TIMEOUT_MS = 3000;

/** Follows one page: takes its console lines and errors, and drives it to the end. */
class PageRun {
  /** The exit status. */
  status = 0;
  /** @type {string | undefined} */
  failure;
  /** An abort is in its own recording, which also says whether it was for lack of memory. */
  hasAborted = false;
  /** @type {import("./driver.js").RemoteAgent[]} */
  agents = [];
  /**
   * The path of each instance's recording, by the instance's id.
   * @type {Map<string, string>}
   */
  files = new Map();
  /** How many agents have said that their recordings are complete. */
  finishedAgents = 0;
  lastRequestAt = Date.now();

  /**
   * @param {import("puppeteer-core").Page} page
   * @param {import("./types.js").Job} job
   * @param {import("./types.js").OnProgress} onProgress
   */
  constructor(page, job, onProgress) {
    this.page = page;
    this.job = job;
    this.onProgress = onProgress;
    this.settings = { interval: job.interval, prefix: `emheap-${randomUUID()}` };
    page.on("console", (message) => {
      // The browser logs each failed request, and an attached module seldom has a symbol map.
      if (!message.location().url?.endsWith(".symbols"))
        this.takeConsoleLine(message.text(), message.type());
    });
    page.on("dialog", (dialog) => dialog.dismiss().catch(() => {}));
    page.on("pageerror", (error) => {
      if (!isControlFlow(error))
        this.fail(`the page threw ${error instanceof Error ? error.message : error}`);
    });
    page.on("requestfinished", () => {
      this.lastRequestAt = Date.now();
    });
  }

  /** @param {string} text */
  fail(text) {
    console.error(`emheap: ${printableLines(text)}`);
    this.status = 1;
    this.failure ??= text.split("\n")[0];
  }

  /**
   * @param {string} text
   * @param {import("puppeteer-core").ConsoleMessageType} type
   */
  takeConsoleLine(text, type) {
    const [prefix, id, base64] = text.split(" ");
    if (prefix === this.settings.prefix) {
      if (base64) this.appendToRecording(id, Buffer.from(base64, "base64"));
      else if (id) this.onProgress({ started: true });
      else this.finishedAgents++;
    } else if (text.startsWith(BRIDGE_PREFIX)) {
      // The bridge uses console.log only for hints to a person at the browser, such as the hotkey.
      if (type !== "log") console.error(printableLines(text));
    } else {
      console.log(printableLines(text));
    }
  }

  /**
   * @param {string} id of the instance
   * @param {Buffer} bytes
   */
  appendToRecording(id, bytes) {
    const suffix = this.files.size > 0 ? `-${this.files.size + 1}` : "";
    const path = this.files.get(id) ?? join(this.job.folder, `run${suffix}.emheap`);
    this.files.set(id, path);
    appendFileSync(path, bytes);
  }

  /** @type {import("./scenario.js").WaitForAgents} */
  waitForAgents = async (areNeeded) => {
    for (const since = Date.now(); ; await sleep(POLL_MS)) {
      const found = await findAgents(this.page, this.settings);
      this.agents = found.agents;
      if (found.agents.length > 0) return found;
      if (this.status !== 0) throw new Error("the page failed before its module started");
      if (
        !found.isLinked &&
        Date.now() - Math.max(since, this.lastRequestAt) > LOADING_TIMEOUT_MS
      ) {
        if (!areNeeded) return found;
        throw new InputError(`${this.job.target} ${nothingToProfile(this.job)}`);
      }
    }
  };

  async waitForQuietHeap() {
    for (let before = -1; ; await sleep(QUIET_MS)) {
      const { liveBytes, calls } = await readTotals((await this.waitForAgents(true)).agents);
      this.onProgress({ liveBytes });
      if (calls === before && !this.job.untilStopped) break;
      before = calls;
    }
    const found = await this.waitForAgents(true);
    for (const warning of await collectAndMark(this.page, found, undefined))
      this.onProgress(warning);
  }

  /**
   * Opens the page, and runs the scenario or else waits for the heap to be still.
   * @param {string} url
   * @param {import("./scenario.js").Scenario | undefined} scenario
   */
  async drive(url, scenario) {
    const response = await this.page.goto(url, { timeout: 0 }).catch((error) => {
      throw new InputError(`cannot open ${url}: ${error.message}`);
    });
    if (response && response.status() >= 400)
      throw new InputError(`cannot open ${url}: the server answers ${response.status()}.`);
    if (!scenario) return this.waitForQuietHeap();
    await scenario.setup?.(this.page);
    /** @param {number} cycle */
    const doCycle = (cycle) => scenario.cycle(this.page, { cycle });
    return runCycles(this.page, this.waitForAgents, doCycle, this.job.cycles, this.onProgress);
  }

  /** Ends the recordings, and waits for their last lines. */
  async finish() {
    const agents =
      this.agents.length > 0 ? this.agents : (await findAgents(this.page, this.settings)).agents;
    for (const agent of agents) {
      const { exitStatus, hasAborted } = await agent("status");
      this.status = exitStatus || this.status;
      this.hasAborted ||= hasAborted;
      await agent("finish", true);
    }
    const deadline = Date.now() + ENDING_TIMEOUT_MS;
    while (this.finishedAgents < agents.length && Date.now() < deadline) await sleep(10);
  }
}

/**
 * Returns a function that stops the CPU profile and saves it.
 * @param {import("puppeteer-core").Page} page
 * @param {string} path
 */
async function startCpuProfile(page, path) {
  const session = await page.createCDPSession();
  await session.send("Profiler.enable");
  await session.send("Profiler.start");
  return async () =>
    writeFileSync(path, JSON.stringify((await session.send("Profiler.stop")).profile));
}

/** @type {import("./types.js").Runner} */
export async function runPage(job, stop, onProgress) {
  const stopped = once(stop, "abort").then(() => false);
  const scenario = job.scenario === undefined ? undefined : await loadScenario(job.scenario);
  const browser = await launchBrowser(job.browser, job.browserPath);
  const root = job.root ?? dirname(job.target);
  const server = /^https?:/.test(job.target) ? undefined : await serve(root);
  try {
    const page = await browser.newPage();
    const run = new PageRun(page, job, onProgress);
    await page.evaluateOnNewDocument(agentScript(run.settings));
    if (job.attach) await attachInPage(page, job.browser);
    const saveCpuProfile = job.cpu ? await startCpuProfile(page, job.cpu) : undefined;
    const crashed = new Promise((_, fail) =>
      page.once("error", () => fail(new Error("the page crashed"))),
    );
    const url = server
      ? server.url + relative(root, job.target).split(sep).map(encodeURIComponent).join("/")
      : job.target;
    const driven = run.drive(url, scenario).then(() => true);
    const endedWell = await Promise.race([driven, stopped, crashed]).catch((error) => {
      if (error instanceof InputError) throw error;
      run.fail(scenario ? `the scenario failed: ${error?.stack ?? error}` : error.message);
    });
    // After a failure or a stop the page may be stuck, so the wait for it is bounded.
    const ending = run.finish().then(saveCpuProfile);
    await (endedWell ? Promise.race([ending, stopped]) : withTimeout(ending, ENDING_TIMEOUT_MS));
    if (!run.hasAborted) onProgress({ failure: run.failure });
    const files = [...run.files.values()].flatMap((path) => scriptFilesOf(readFileSync(path)));
    const urls = [url, ...page.frames().map((frame) => frame.url())];
    const inspect = async () => page.createCDPSession();
    onProgress({ findScripts: await scriptsOfPage(files, { urls, inspect }) });
    return run.status;
  } finally {
    server?.close();
    await withTimeout(browser.close(), ENDING_TIMEOUT_MS);
    browser.process()?.kill("SIGKILL");
  }
}
