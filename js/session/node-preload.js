// Runs in the app's own Node process, before the app: starts the agent and drives the scenario.
// run-node.js is the parent's side. The bridge writes the recording to EMHEAP_OUT, and this file
// sends progress to the parent through a pipe, as lines of JSON.
import { writeSync } from "node:fs";
import { Socket } from "node:net";
import { constants } from "node:os";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";
import { InputError } from "../analysis/errors.js";
import { messageOf } from "../bridge/console.js";
import { OWNER_VARIABLE } from "../bridge/exit-path.js";
import { isControlFlow } from "../bridge/notes.js";
import { makeAgent } from "./agent.js";
import { NodeHost } from "./node-host.js";
import { loadScenario, runCycles } from "./scenario.js";

const PARENT_PIPE = 3;
// The parent closes this one to ask the app to end.
const STOP_PIPE = 4;

// A program that stays busy, such as a server, gets this long to start an instance by itself.
const LOADING_TIMEOUT_MS = 5000;

/** @param {import("./types.js").Progress & {badInput?: string}} message */
const sendToParent = (message) => void writeSync(PARENT_PIPE, `${JSON.stringify(message)}\n`);

/** An abort is in its own recording, which also says whether it was for lack of memory. */
let hasAborted = () => false;

/** @param {string} failure */
const reportFailure = (failure) => hasAborted() || sendToParent({ failure });

/** @param {unknown} error */
function fail(error, setsStatus = true) {
  reportFailure(`the scenario failed: ${messageOf(error)}`);
  if (error instanceof InputError) sendToParent({ badInput: error.message });
  else console.error("emheap: the scenario failed:", error);
  process.exit(Number(setsStatus));
}

/** @param {import("./types.js").Job} job */
async function prepare({ target, interval, cycles, scenario: path }) {
  // The app's workers and child processes have no agent, and learn from this how to record.
  const out = String(process.env.EMHEAP_OUT);
  /** @type {import("../bridge/exit-path.js").Owner} */
  const owner = { wanted: out, path: out, pid: process.pid, run: { interval } };
  process.env[OWNER_VARIABLE] = JSON.stringify(owner);
  const scenario = path === undefined ? undefined : await loadScenario(path);
  const agent = makeAgent({ interval });
  hasAborted = () => agent.status().hasAborted;
  process.on("uncaughtExceptionMonitor", (error) => {
    if (!isControlFlow(error)) reportFailure(`the app threw ${messageOf(error)}`);
  });
  let [hasInstance, isDriving] = [false, false];
  /** @param {import("./scenario.js").Scenario} steps */
  const drive = async (steps) => {
    if (isDriving) return;
    isDriving = true;
    // The bridge attaches an instance before its main() has run.
    await sleep(1);
    const host = new NodeHost(basename(target), agent, { interval });
    host.watchWorkers();
    let instance = agent.newestModule();
    await steps.setup?.(instance);
    /** @param {number} cycle */
    const doCycle = (cycle) => {
      instance ??= agent.newestModule();
      return steps.cycle(instance, { cycle });
    };
    await runCycles(host, host.waitForAgents, doCycle, cycles, sendToParent);
    // An exit stops the workers with no "exit" event of their own.
    const { agents } = await host.waitForAgents(true);
    await Promise.all(agents.map((each) => each !== host.agent && each("finish")));
    process.exit();
  };
  // With no instance yet, the scenario's first cycle may start one. If that fails before it has,
  // the parent finds no recording, and says that the flag may be missing.
  const driveToStart = () =>
    scenario &&
    drive(scenario).catch((error) => fail(error, hasInstance || error instanceof InputError));
  // This listener must come before the bridge's own, which would end the recording with no heap graph.
  process.on("exit", () => agent.finish());
  /** @param {import("../api.js").Emheap} api */
  const attach = (api) => {
    agent.attach(api);
    if (!hasInstance) sendToParent({ started: true });
    if (scenario) drive(scenario).catch(fail);
    hasInstance = true;
  };
  Reflect.set(globalThis, Symbol.for("emheap.agent"), { attach });

  // A MODULARIZE build starts nothing: it exports a factory, which is called here. The test of its
  // source text keeps an ordinary module's exported function from being called.
  process.once("beforeExit", async () => {
    if (hasInstance || isDriving) return;
    // After "beforeExit", waiting for a wasm to compile does not keep the process alive.
    const alive = setInterval(() => {}, 1000);
    const { default: create } = await import(pathToFileURL(target).href);
    if (typeof create === "function" && /\bmoduleArg\b|\bwasm/i.test(String(create)))
      await create();
    clearInterval(alive);
    driveToStart();
  });
  if (scenario && !scenario.needsTarget) setTimeout(driveToStart, LOADING_TIMEOUT_MS).unref();
  // A signal would end the process with no "exit" event. An app with its own handler decides for itself.
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) {
    process.on(signal, () => {
      if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
    });
  }
  const stopPipe = new Socket({ fd: STOP_PIPE, writable: false }).resume().unref();
  stopPipe.on("close", () => process.emit("SIGTERM", "SIGTERM"));
}

// The app's workers and child processes inherit the flag that loads this file, and must not run the job.
const job = process.env.EMHEAP_RUN;
delete process.env.EMHEAP_RUN;
if (job && isMainThread) await prepare(JSON.parse(job)).catch(fail);
