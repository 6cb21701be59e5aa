import { once } from "node:events";
import * as fs from "node:fs";
import { constants } from "node:os";
import { basename, join, resolve } from "node:path";
import { Option } from "commander";
import { InputError } from "../analysis/errors.js";
import { snapshotName } from "../bridge/save.js";
import { NOT_LINKED } from "../session/driver.js";
import { runNode } from "../session/run-node.js";
import { runPage } from "../session/run-page.js";
import { LiveReport } from "./live.js";
import { addExamples, countFor } from "./options.js";
import { printWarnings } from "./print.js";
import { addSourceOptions } from "./report.js";
import { EXTENSION, folderBeside, keepRecordings, recordingsIn } from "./run-files.js";
import { Progress } from "./run-progress.js";
import { checkUsage } from "./run-usage.js";

/**
 * @typedef {{out?: string, browser?: "chromium" | "firefox", browserPath?: string, root?: string, scenario?: string,
 *   cycles?: number, interval: number, cpu?: string, timeout: number, duration?: number, live?: boolean,
 *   sourceRoot?: string[], sources: boolean}} Options
 */

const TIMED_OUT = 124;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/**
 * The signal's reason is the exit status.
 * @param {Options} options
 */
function stopSignal({ timeout, duration }) {
  const controller = new AbortController();
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) {
    process.on(signal, () => controller.abort(128 + constants.signals[signal]));
  }
  const seconds = duration ?? timeout;
  if (seconds > 0) {
    setTimeout(
      () => controller.abort(duration ? 0 : TIMED_OUT),
      Math.min(seconds * 1000, LONGEST_TIMER_MS),
    ).unref();
  }
  return controller.signal;
}

/**
 * @param {string} target
 * @param {string[]} parameters
 * @param {Options} options
 */
async function run(target, parameters, options) {
  const isPage = checkUsage(target, parameters, options);
  const { out = snapshotName(EXTENSION), scenario, cycles = 1, cpu } = options;
  /** @type {string[]} */
  const folders = [];
  const live = options.live ? new LiveReport(options) : undefined;
  const stop = stopSignal(options);
  const progress = new Progress(cycles);
  let status = 0;
  let count = 0;
  try {
    folders.push(folderBeside(out));
    if (cpu) folders.push(folderBeside(cpu));
    /** @type {import("../session/types.js").Job} */
    const job = {
      ...options,
      target: /^https?:\/\//.test(target) ? target : resolve(target),
      parameters,
      folder: folders[0],
      cycles,
      browser: options.browser ?? "chromium",
      cpu: cpu && join(folders[1], "main.cpuprofile"),
      untilStopped: options.duration !== undefined,
    };
    if (live) {
      live.findRecording = () => recordingsIn(job.folder).map((name) => join(job.folder, name))[0];
      console.error(`emheap: the live report is at ${await live.start(basename(target))}`);
    }
    console.error(`emheap: running ${target} ${isPage ? `in ${job.browser}` : "under Node"}`);
    status = await (isPage ? runPage : runNode)(job, stop, (news) => progress.tell(news));
    if (cpu && job.cpu && fs.existsSync(job.cpu)) fs.renameSync(job.cpu, cpu);
    else if (cpu) printWarnings([`the app ended before ${cpu} could be written.`]);
  } finally {
    if (folders[0]) count = keepRecordings(folders[0], out);
    for (const folder of folders) fs.rmSync(folder, { recursive: true });
  }

  if (stop.reason === TIMED_OUT) {
    console.error(
      `emheap: stopped after ${options.timeout} s. Raise --timeout, or give an app that never ends a --duration or a --scenario.`,
    );
  }
  status = stop.aborted ? stop.reason : status;
  if (count === 0 && status === 0) throw new InputError(`${target} ${NOT_LINKED}`);
  if (count === 0)
    console.error(`emheap: nothing was recorded: the app ended too soon, or ${NOT_LINKED}`);
  if (status === 0 && scenario && progress.cycle < cycles) {
    throw new InputError(
      `the app ended after ${progress.cycle} of ${cycles} cycles. A scenario needs it to stay; link without -sEXIT_RUNTIME.`,
    );
  }
  if (live && count > 0 && !stop.aborted) {
    Object.assign(live, { isOver: true, findRecording: () => out });
    console.error("emheap: the app has ended. The live report stays until Ctrl+C.");
    await Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));
  }
  return status;
}

/** @param {import("commander").Command} command */
export function define(command) {
  command
    .summary("record an app, headless")
    .description(
      "Records an app, headless. Without a scenario, a Node program runs to its end, and a page until its heap has been still for a second.",
    )
    .argument("<target>", "a Node program, a local page or a URL")
    .argument("[args...]", "the Node program's own, after --")
    .option("--out <file>", "the recording (default: memory-profile-TIME.emheap)")
    .option(
      "--scenario <file>",
      "a module whose default export drives the page, or under Node the instance",
    )
    .option(
      "--cycles <n>",
      "how many times to repeat the scenario (default: 1)",
      countFor("--cycles", 1),
    )
    .option(
      "--interval <ms>",
      "time between automatic snapshots; 0 is off",
      countFor("--interval"),
      250,
    )
    .addOption(
      new Option("--browser <name>", "(default: chromium)").choices(["chromium", "firefox"]),
    )
    .option("--browser-path <file>", "the browser's program, if it is not on PATH")
    .option("--root <folder>", "the folder to serve (default: the page's own)")
    .option("--live", "serve the report on loopback, and update it as the app runs")
    .option("--cpu <file>", "also write a .cpuprofile")
    .option(
      "--duration <seconds>",
      "record for this long, and then end well",
      countFor("--duration", 1),
    )
    .option(
      "--timeout <seconds>",
      `fail with status ${TIMED_OUT} after this long; 0 is never`,
      countFor("--timeout"),
      600,
    )
    .action(async (target, parameters, options) => {
      const status = await run(target, parameters, options);
      // A scenario may have left timers behind.
      process.stdout.write("", () => process.exit(status));
    });
  addExamples(addSourceOptions(command), [
    "run app.js --out run.emheap -- input.dat",
    "run app.html --scenario edit.mjs --cycles 10 --out run.emheap",
    "run http://localhost:8080/ --browser firefox --duration 30",
  ]);
}
