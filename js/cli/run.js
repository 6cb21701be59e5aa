// `emheap run`: records an app, under Node or in a headless browser. js/session does the driving.
import { once } from "node:events";
import * as fs from "node:fs";
import { constants } from "node:os";
import { basename, resolve } from "node:path";
import { Option } from "commander";
import { explainFileError, InputError } from "../analysis/errors.js";
import { refuseToReplace } from "../analysis/open.js";
import { EXTENSION, markStale } from "../analysis/run-files.js";
import { countOf } from "../analysis/sizes.js";
import { messageOf } from "../bridge/console.js";
import { isStream } from "../bridge/files.js";
import { snapshotName } from "../bridge/save.js";
import { nothingToProfile } from "../session/driver.js";
import { runNode } from "../session/run-node.js";
import { RunNotes } from "../session/run-notes.js";
import { runPage } from "../session/run-page.js";
import { findOnDisk } from "../symbolize/find-scripts.js";
import { LiveReport } from "./live-report.js";
import { addExamples, addSourceOptions, countFor, valueOnCommandLine } from "./options.js";
import { isBeneath } from "./paths.js";
import { printNote, printWarnings } from "./print.js";
import { RunOutput } from "./run-output.js";

/**
 * @typedef {{out?: string, browser?: "chromium" | "firefox", browserPath?: string, root?: string, scenario?: string,
 *   cycles?: number, interval: number, cpu?: string, timeout: number, duration?: number, live?: boolean,
 *   sourceRoot?: string[], sources: boolean, attach?: boolean}} Options
 */

// The exit status of timeout(1).
const TIMED_OUT = 124;
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const PROGRESS_MS = 2000;
const URL_START = /^https?:\/\//;

let hasBegun = false;

/**
 * Refuses bad usage before anything starts. Returns whether the target is a page.
 * @param {string} target
 * @param {string[]} parameters
 * @param {Options} options
 */
function checkUsage(
  target,
  parameters,
  { out, browser, browserPath, root, scenario, cycles, cpu, duration, live },
) {
  const isUrl = URL_START.test(target);
  const isPage = isUrl || /\.html?$/i.test(target);
  for (const path of [isUrl ? undefined : target, scenario, root]) {
    if (path !== undefined) explainFileError(`open ${path}`, () => fs.accessSync(path));
  }
  /** @type {[unknown, string][]} */
  const problems = [
    [
      !isPage && !/\.[cm]?js$/i.test(target),
      `${target} is not a .js, .mjs, .cjs or .html file, or an http(s) URL.`,
    ],
    [
      out !== undefined && !out.toLowerCase().endsWith(EXTENSION) && !isStream(fs, out),
      `--out must end in ${EXTENSION}. \`emheap export\` makes the other formats from it.`,
    ],
    [live && out && isStream(fs, out), "--live reads the recording, so --out must be a file."],
    [cycles !== undefined && !scenario, "--cycles needs a --scenario to repeat."],
    [duration !== undefined && scenario, "--duration is for a run without a --scenario."],
    [
      !isPage && (browser || browserPath || root),
      `${target} runs under Node. For a browser, name an .html file or a URL.`,
    ],
    [
      isPage && parameters.length > 0,
      "a page takes no arguments. Name a URL with a query instead.",
    ],
    [
      root && (isUrl || !isBeneath(root, target)),
      "--root must be a folder that holds the local page.",
    ],
    [cpu && browser === "firefox", "Firefox offers --cpu no profiler. Use --browser chromium."],
  ];
  const problem = problems.find(([applies]) => applies);
  if (problem) throw new InputError(problem[1]);
  if (cpu) refuseToReplace(cpu, [target, scenario]);
  return isPage;
}

/** Prints each warning once, and the live bytes at every tenth of the cycles or every few seconds. */
class ProgressPrinter {
  cyclesDone = 0;
  printedAt = Date.now();
  warnings = new Set();

  /** @param {number} cycles */
  constructor(cycles) {
    this.cycles = cycles;
  }

  /** @param {import("../session/types.js").Progress} progress */
  update({ cycle, liveBytes, warning }) {
    if (warning && !this.warnings.has(warning)) printWarnings([warning]);
    this.warnings.add(warning);
    this.cyclesDone = cycle ?? this.cyclesDone;
    const isStep = cycle && cycle % Math.ceil(this.cycles / 10) === 0;
    if (liveBytes === undefined || (!isStep && Date.now() - this.printedAt < PROGRESS_MS)) return;
    this.printedAt = Date.now();
    console.error(
      `emheap: ${cycle ? `cycle ${cycle} of ${this.cycles}` : "running"}, ${countOf(liveBytes, "byte")} live`,
    );
  }
}

/**
 * `stop` aborts at Ctrl+C, SIGTERM, --duration or --timeout, and its reason is the exit status.
 * --duration takes over from --timeout at the first call of `onStarted`.
 * @param {Options} options
 */
function stopSignal({ timeout, duration }) {
  const controller = new AbortController();
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) {
    process.on(signal, () => controller.abort(128 + constants.signals[signal]));
  }
  /** @type {(seconds: number, status: number) => NodeJS.Timeout} */
  const abortAfter = (seconds, status) =>
    setTimeout(() => controller.abort(status), Math.min(seconds * 1000, LONGEST_TIMER_MS)).unref();
  const timer = timeout > 0 ? abortAfter(timeout, TIMED_OUT) : undefined;
  let hasStarted = false;
  const onStarted = () => {
    if (hasStarted || duration === undefined) return;
    hasStarted = true;
    clearTimeout(timer);
    abortAfter(duration, 0);
  };
  return { stop: controller.signal, onStarted };
}

/**
 * Returns the exit status.
 * @param {string} target
 * @param {string[]} parameters
 * @param {Options} options
 */
async function run(target, parameters, options) {
  const isPage = checkUsage(target, parameters, options);
  hasBegun = true;
  const { out = snapshotName(EXTENSION), scenario, cycles = 1, cpu } = options;
  const output = new RunOutput(out, cpu);
  const live = options.live ? new LiveReport(options) : undefined;
  const { stop, onStarted } = stopSignal(options);
  const progress = new ProgressPrinter(cycles);
  const notes = new RunNotes();
  let status = 0;
  let recordingCount = 0;
  let find = isPage ? undefined : findOnDisk;
  try {
    /** @type {import("../session/types.js").Job} */
    const job = {
      ...options,
      ...output.open(),
      target: URL_START.test(target) ? target : resolve(target),
      parameters,
      cycles,
      browser: options.browser ?? "chromium",
      untilStopped: options.duration !== undefined,
    };
    explainFileError(`write ${out}.stale`, () => markStale(out));
    if (live) {
      live.findRecording = () => output.recordings()[0];
      console.error(`emheap: the live report is at ${await live.start(basename(target))}`);
    }
    printNote(`running ${target} ${isPage ? `in ${job.browser}` : "under Node"}`);
    status = await (isPage ? runPage : runNode)(job, stop, (update) => {
      if (update.started) onStarted();
      progress.update(update);
      notes.update(update);
      find = update.findScripts ?? find;
    });
    const unfinished = scenario && progress.cyclesDone < cycles;
    if (stop.reason === TIMED_OUT) notes.failure ??= `it timed out after ${options.timeout} s`;
    // Ctrl+C is how a live run is meant to end.
    else if (stop.reason && !live) notes.failure ??= "it was interrupted";
    else if (unfinished && !stop.aborted)
      notes.failure ??= `the app ended after ${progress.cyclesDone} of ${cycles} cycles`;
    output.keepCpuProfile();
  } catch (error) {
    notes.failure ??= messageOf(error);
    throw error;
  } finally {
    const maps = { find, keepsSources: options.sources };
    // In a page, a recording with no end is that of a dropped instance or a terminated worker.
    recordingCount = output.keepRecordings(notes, !isPage && !stop.aborted, maps);
    output.close();
    if (recordingCount > 0) await live?.finish(out);
  }

  if (stop.reason === TIMED_OUT) {
    console.error(
      `emheap: stopped after ${options.timeout} s. Raise --timeout, or give an app that never ends a --duration or a --scenario.`,
    );
  }
  status = stop.aborted ? stop.reason : status;
  if (recordingCount === 0 && status === 0)
    throw new InputError(`${target} ${nothingToProfile(options)}`);
  if (recordingCount === 0)
    console.error(
      `emheap: nothing was recorded: the app ended too soon, or ${nothingToProfile(options)}`,
    );
  if (status === 0 && scenario && progress.cyclesDone < cycles) {
    throw new InputError(
      `the app ended after ${progress.cyclesDone} of ${cycles} cycles. A scenario needs it to stay; link without -sEXIT_RUNTIME.`,
    );
  }
  if (live && recordingCount > 0 && !stop.aborted) {
    console.error("emheap: the app has ended. The live report stays until Ctrl+C.");
    await Promise.race(["SIGINT", "SIGTERM"].map((signal) => once(process, signal)));
  }
  return status;
}

/** An old recording must not pass for that of a run which never began. */
export function onError() {
  const out = valueOnCommandLine("out");
  if (out && !hasBegun) explainFileError(`write ${out}.stale`, () => markStale(out));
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
    .option("--attach", "also profile wasm modules that were not linked with emheap")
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
    .option("--browser-path <file>", "the browser's program, or its macOS app bundle")
    .option("--root <folder>", "the folder to serve (default: the page's own)")
    .option("--live", "serve the report on loopback, and update it as the app runs")
    .option("--cpu <file>", "also write a .cpuprofile")
    .option(
      "--duration <seconds>",
      "record for this long from the module's start, and then end well",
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
      // A scenario may have left timers behind, so this exits once the output is flushed.
      process.stdout.write("", () => process.exit(status));
    });
  addExamples(addSourceOptions(command), [
    "run app.js --out run.emheap -- input.dat",
    "run uses-a-package.js --attach --out run.emheap",
    "run app.html --scenario edit.mjs --cycles 10 --out run.emheap",
    "run http://localhost:8080/ --browser firefox --duration 30",
  ]);
}
