// Records a page. Its recordings come through the console, which works even while the page is busy.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { printable } from "../analysis/describe.js";
import { InputError } from "../analysis/errors.js";
import { agentScript } from "./agent.js";
import { launchBrowser } from "./browsers.js";
import { atMost, collectAndMark, findAgents, NOT_COLLECTED, NOT_LINKED } from "./driver.js";
import { loadScenario, runCycles } from "./scenario.js";
import { serve } from "./serve.js";

const POLL_MS = 100;
const LOADING_PATIENCE_MS = 5000;
const QUIET_MS = 1000;
const ENDING_PATIENCE_MS = 3000;

class PageRun {
  status = 0;
  /** @type {import("./driver.js").Line[]} */
  lines = [];
  /** @type {Map<string, string>} */
  files = new Map();
  receipts = 0;
  lastTraffic = Date.now();

  /**
   * @param {import("puppeteer-core").Page} page
   * @param {import("./types.js").Job} job
   * @param {Parameters<import("./types.js").Runner>[2]} tell
   */
  constructor(page, job, tell) {
    this.page = page;
    this.job = job;
    this.tell = tell;
    this.settings = { interval: job.interval, prefix: `emheap-${randomUUID()}` };
    page.on("console", (message) => this.takeMessage(message.text()));
    page.on("dialog", (dialog) => dialog.dismiss().catch(() => {}));
    page.on("pageerror", (error) => {
      const text = error instanceof Error ? error.message : String(error);
      if (!/^(Uncaught )?(unwind$|ExitStatus)/.test(text)) this.fail(`the page threw ${text}`);
    });
    page.on("requestfinished", () => {
      this.lastTraffic = Date.now();
    });
  }

  /** @param {string} text */
  fail(text) {
    console.error(`emheap: ${text}`);
    this.status = 1;
  }

  /** @param {string} text */
  takeMessage(text) {
    const [prefix, id, bytes] = text.split(" ");
    if (prefix !== this.settings.prefix) {
      if (!text.startsWith("[MemoryProfiler]"))
        console.log(text.split("\n").map(printable).join("\n"));
      else if (!/activated\.$|Ctrl\+Shift\+H|For PerfView|\] Saved /.test(text))
        console.error(text);
    } else if (bytes) {
      const path =
        this.files.get(id) ??
        join(
          this.job.folder,
          this.files.size > 0 ? `run-${this.files.size + 1}.emheap` : "run.emheap",
        );
      this.files.set(id, path);
      appendFileSync(path, Buffer.from(bytes, "base64"));
    } else {
      this.receipts++;
    }
  }

  async findLines() {
    for (const since = Date.now(); ; await sleep(POLL_MS)) {
      const { lines, isLinked } = await findAgents(this.page, this.settings);
      this.lines = lines;
      if (lines.length > 0) return lines;
      if (this.status !== 0) throw new Error("the page failed before its module started");
      if (!isLinked && Date.now() - Math.max(since, this.lastTraffic) > LOADING_PATIENCE_MS) {
        throw new InputError(`${this.job.target} ${NOT_LINKED}`);
      }
    }
  }

  async awaitQuiet() {
    for (let before = -1; ; await sleep(QUIET_MS)) {
      const statuses = await Promise.all((await this.findLines()).map((line) => line("status")));
      const events = statuses.reduce((sum, { allocated, freed }) => sum + allocated + freed, 0);
      this.tell({ liveBytes: statuses.reduce((sum, { liveBytes }) => sum + liveBytes, 0) });
      if (events === before && !this.job.untilStopped) break;
      before = events;
    }
    if (!(await collectAndMark(this.lines, undefined))) this.tell({ warning: NOT_COLLECTED });
  }

  /**
   * @param {string} url
   * @param {import("./scenario.js").Scenario | undefined} scenario
   */
  async work(url, scenario) {
    const response = await this.page.goto(url, { timeout: 0 }).catch((error) => {
      throw new InputError(`cannot open ${url}: ${error.message}`);
    });
    if (response && response.status() >= 400)
      throw new InputError(`cannot open ${url}: the server answers ${response.status()}.`);
    if (!scenario) return this.awaitQuiet();
    await scenario.setup?.(this.page);
    return runCycles(scenario, this.page, this.job.cycles, () => this.findLines(), this.tell);
  }

  async finish() {
    const lines =
      this.lines.length > 0 ? this.lines : (await findAgents(this.page, this.settings)).lines;
    for (const line of lines) {
      this.status = (await line("status")).exitStatus || this.status;
      await line("finish", `${this.settings.prefix} done`);
    }
    for (
      const end = Date.now() + ENDING_PATIENCE_MS;
      this.receipts < lines.length && Date.now() < end;
    )
      await sleep(10);
  }
}

/**
 * Returns what ends the CPU profile and saves it.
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
export async function runPage(job, stop, tell) {
  const stopped = once(stop, "abort").then(() => false);
  const scenario = job.scenario === undefined ? undefined : await loadScenario(job.scenario);
  const browser = await launchBrowser(job.browser, job.browserPath);
  const root = job.root ?? dirname(job.target);
  const server = /^https?:/.test(job.target) ? undefined : await serve(root);
  try {
    const page = await browser.newPage();
    const run = new PageRun(page, job, tell);
    await page.evaluateOnNewDocument(agentScript(run.settings));
    const saveCpuProfile = job.cpu ? await startCpuProfile(page, job.cpu) : undefined;
    const crashed = new Promise((_, fail) =>
      page.once("error", () => fail(new Error("the page crashed"))),
    );
    const url = server
      ? server.url + relative(root, job.target).split(sep).map(encodeURIComponent).join("/")
      : job.target;
    const worked = run.work(url, scenario).then(() => true);
    const isIdle = await Promise.race([worked, stopped, crashed]).catch((error) => {
      if (error instanceof InputError) throw error;
      run.fail(scenario ? `the scenario failed: ${error?.stack ?? error}` : error.message);
    });
    const ending = run.finish().then(saveCpuProfile);
    await (isIdle ? Promise.race([ending, stopped]) : atMost(ending, ENDING_PATIENCE_MS));
    return run.status;
  } finally {
    server?.close();
    await atMost(browser.close(), ENDING_PATIENCE_MS);
    browser.process()?.kill("SIGKILL");
  }
}
