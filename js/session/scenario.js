// A user's scenario: a module whose default export does one cycle, and which may export `setup`.
import { pathToFileURL } from "node:url";
import { InputError } from "../analysis/errors.js";
import { collectAndMark, NOT_COLLECTED } from "./driver.js";

/**
 * @typedef {{cycle: (target: unknown, about: {cycle: number}) => unknown, setup?: (target: unknown) => unknown}} Scenario
 * @typedef {{cycle?: number, liveBytes?: number, warning?: string}} News
 */

/**
 * A promise calls the step, so that no frame of emheap's is above it in a stack.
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
 * @param {Scenario} scenario
 * @param {unknown} target
 * @param {number} cycles
 * @param {() => Promise<import("./driver.js").Line[]>} findLines
 * @param {(news: News) => void} tell
 */
export async function runCycles(scenario, target, cycles, findLines, tell) {
  for (let cycle = 0; cycle <= cycles; cycle++) {
    if (cycle > 0) await scenario.cycle(target, { cycle });
    const lines = await findLines();
    if (!(await collectAndMark(lines, cycle > 0 ? "cycle" : "cycles-start")))
      tell({ warning: NOT_COLLECTED });
    const statuses = await Promise.all(lines.map((line) => line("status")));
    tell({ cycle, liveBytes: statuses.reduce((sum, status) => sum + status.liveBytes, 0) });
  }
}
