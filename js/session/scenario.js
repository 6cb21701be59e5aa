// Loads and repeats a user's scenario: a module whose default export does one cycle, and which may
// export `setup`.
import { pathToFileURL } from "node:url";
import { InputError } from "../analysis/errors.js";
import { CYCLE, CYCLES_START } from "../bridge/mark-labels.js";
import { collectAndMark, NOT_COLLECTED, readTotals } from "./driver.js";

/**
 * @typedef {{cycle: (target: unknown, about: {cycle: number}) => unknown, setup?: (target: unknown) => unknown}} Scenario
 */

/**
 * Has a promise call the step, so that emheap's own functions are not among its callers in a profile.
 * @param {(...parameters: unknown[]) => unknown} step
 * @returns {(...parameters: unknown[]) => Promise<unknown>}
 */
function withOwnStack(step) {
  return (...parameters) => Promise.resolve().then(step.bind(undefined, ...parameters));
}

/**
 * @param {string} path
 * @returns {Promise<Scenario>}
 */
export async function loadScenario(path) {
  const exported = await import(pathToFileURL(path).href).catch((error) => {
    throw new InputError(`cannot load the scenario ${path}: ${error.message}`);
  });
  if (typeof exported.default !== "function") {
    throw new InputError(
      `${path} must export the work of one cycle: export default async (target) => { … }`,
    );
  }
  const setup = exported.setup ?? exported.default.setup;
  return { cycle: withOwnStack(exported.default), setup: setup && withOwnStack(setup) };
}

/**
 * Takes a mark before the first cycle and after each.
 * @param {Scenario} scenario
 * @param {unknown} target the page, or under Node the instance's Module
 * @param {number} cycles
 * @param {() => Promise<import("./driver.js").RemoteAgent[]>} waitForAgents asked anew for each mark, because a cycle may load another page
 * @param {import("./types.js").OnProgress} onProgress
 */
export async function runCycles(scenario, target, cycles, waitForAgents, onProgress) {
  for (let cycle = 0; cycle <= cycles; cycle++) {
    if (cycle > 0) await scenario.cycle(target, { cycle });
    const agents = await waitForAgents();
    if (!(await collectAndMark(agents, cycle > 0 ? CYCLE : CYCLES_START)))
      onProgress({ warning: NOT_COLLECTED });
    onProgress({ cycle, liveBytes: (await readTotals(agents)).liveBytes });
  }
}
