// Runs first in the app's own process under `emheap run`. The recording goes through EMHEAP_OUT, and
// news through a pipe, as lines of JSON.
import { writeSync } from "node:fs";
import { constants } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { isMainThread } from "node:worker_threads";
import { InputError } from "../analysis/errors.js";
import { makeAgent } from "./agent.js";
import { loadScenario, runCycles } from "./scenario.js";

const NEWS_PIPE = 3;

/** @param {import("./scenario.js").News & {badInput?: string}} news */
const tell = (news) => void writeSync(NEWS_PIPE, `${JSON.stringify(news)}\n`);

/** @param {unknown} error */
function fail(error) {
  if (error instanceof InputError) tell({ badInput: error.message });
  else console.error("emheap: the scenario failed:", error);
  process.exit(1);
}

/** @param {import("./types.js").Job} job */
async function prepare({ target, interval, cycles, scenario: path }) {
  const scenario = path === undefined ? undefined : await loadScenario(path);
  const agent = makeAgent({ interval });
  /** @type {import("./driver.js").Line} */
  const line = async (name, parameter) => Reflect.apply(agent[name], agent, [parameter]);
  /** @param {import("./scenario.js").Scenario} steps */
  const drive = async (steps) => {
    // The instance is only starting. This lets main run.
    await sleep(1);
    const instance = agent.newestModule();
    await steps.setup?.(instance);
    await runCycles(steps, instance, cycles, async () => [line], tell);
    process.exit();
  };
  // It comes before the listener that EMHEAP_OUT adds, which would end the recording with no graph.
  process.on("exit", () => agent.finish());
  let seen = false;
  /** @param {import("../api.js").Emheap} api */
  const attach = (api) => {
    agent.attach(api);
    if (scenario && !seen) drive(scenario).catch(fail);
    seen = true;
  };
  Reflect.set(globalThis, Symbol.for("emheap.agent"), { attach });

  // A MODULARIZE build only exports a function.
  process.once("beforeExit", async () => {
    if (seen) return;
    // By now the compiling of a wasm no longer keeps the process alive by itself.
    const alive = setInterval(() => {}, 1000);
    const { default: create } = await import(pathToFileURL(target).href);
    if (typeof create === "function" && /\bmoduleArg\b|\bwasm/i.test(String(create)))
      await create();
    clearInterval(alive);
  });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) {
    process.on(signal, () => {
      if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
    });
  }
}

// The app's workers and child processes inherit the flag that loads this file.
const job = process.env.EMHEAP_RUN;
delete process.env.EMHEAP_RUN;
if (job && isMainThread) await prepare(JSON.parse(job)).catch(fail);
