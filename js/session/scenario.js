// Loads and repeats a user's scenario: a module whose default export does one cycle, and which may
// export `setup`.
import { pathToFileURL } from "node:url";
import { InputError } from "../analysis/errors.js";
import { CYCLE, CYCLES_START } from "../bridge/mark-labels.js";
import { collectAndMark, readTotals } from "./driver.js";

/**
 * @typedef {object} Scenario
 * @property {(target: unknown, about: {cycle: number}) => unknown} cycle
 * @property {(target: unknown) => unknown} [setup]
 * @property {boolean} needsTarget whether either function has a parameter
 */

/**
 * Waits for the app's instances to start. If none does, it throws only when they `areNeeded`.
 * @typedef {(areNeeded: boolean) => Promise<import("./driver.js").FoundAgents>} WaitForAgents
 */

/**
 * Has a promise call the step, so that emheap's own functions are not among its callers in a profile.
 * The engine also follows promises to the functions that await them, so the result is passed on by
 * callbacks, which it cannot follow.
 * @param {(...parameters: any[]) => unknown} step
 * @returns {(...parameters: unknown[]) => Promise<unknown>}
 */
export function withOwnStack(step) {
  return (...parameters) =>
    new Promise((resolve, reject) => {
      Promise.resolve()
        .then(step.bind(undefined, ...parameters))
        .then((value) => resolve(value), reject);
    });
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
  return {
    cycle: withOwnStack(exported.default),
    setup: setup && withOwnStack(setup),
    needsTarget: exported.default.length > 0 || setup?.length > 0,
  };
}

/**
 * Takes a mark before the first cycle and after each. A module that the first cycle starts misses
 * only the first mark, and its own start stands in for that.
 * @param {import("./driver.js").AppHost} host
 * @param {WaitForAgents} waitForAgents asked anew for each mark, because a cycle may load another page
 * @param {(cycle: number) => unknown} doCycle
 * @param {number} cycles
 * @param {import("./types.js").OnProgress} onProgress
 */
export async function runCycles(host, waitForAgents, doCycle, cycles, onProgress) {
  for (let cycle = 0; cycle <= cycles; cycle++) {
    if (cycle > 0) await doCycle(cycle);
    const found = await waitForAgents(cycle > 0);
    for (const warning of await collectAndMark(host, found, cycle > 0 ? CYCLE : CYCLES_START))
      onProgress(warning);
    const { makers, liveBytes } = await readTotals(found.agents);
    onProgress({ cycle, liveBytes, makers });
  }
}
