// Drives agents (agent.js) from outside: finds those of a page, collects their garbage, and takes
// marks. It works alike with Puppeteer, Playwright and an agent in the same process.
import { setTimeout as sleep } from "node:timers/promises";
import { agentScript } from "./agent.js";

/**
 * @typedef {import("./agent.js").Agent} Agent
 * @typedef {{evaluate(script: string): Promise<any>}} Context a frame or a worker
 */

/**
 * Calls one agent's method by name.
 * @typedef {<Name extends keyof Agent>(name: Name, parameter?: unknown) => Promise<Awaited<ReturnType<Agent[Name]>>>} RemoteAgent
 */

// One finalizer can make more garbage, so collecting is repeated until nothing more is freed.
const FEWEST_COLLECTIONS = 2;
const MOST_COLLECTIONS = 5;

// A worker that runs a thread may never answer.
const WORKER_TIMEOUT_MS = 1000;

export const NOT_COLLECTED =
  "garbage collection could not be forced, so blocks that only a finalizer frees may look like leaks.";
export const NOT_LINKED =
  'has no profiled module. Link it with the flag: emcc … "$(npx emheap flag)"';

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {number} milliseconds
 * @returns {Promise<T | undefined>} undefined if the promise rejects or is late
 */
export function withTimeout(promise, milliseconds) {
  return Promise.race([
    promise.catch(() => undefined),
    sleep(milliseconds, undefined, { ref: false }),
  ]);
}

/**
 * The agents that have a running instance: those of a page's frames, or else of its workers.
 * `isLinked` says whether a profiled script has loaded, even if its wasm has not started yet.
 * @param {{frames(): Context[], workers(): Context[]}} page Puppeteer's or Playwright's
 * @param {import("./agent.js").AgentSettings} settings
 * @returns {Promise<{agents: RemoteAgent[], isLinked: boolean}>}
 */
export async function findAgents(page, settings) {
  /** @type {(context: Context) => RemoteAgent} */
  const agentIn = (context) => (name, parameter) =>
    context.evaluate(
      `${agentScript(settings)} globalThis[Symbol.for("emheap.agent")].${name}(${JSON.stringify(parameter) ?? ""})`,
    );
  let isLinked = false;
  for (const contexts of [page.frames(), page.workers()]) {
    const agents = contexts.map(agentIn);
    const answers = await Promise.all(
      agents.map((agent, i) =>
        "parentFrame" in contexts[i]
          ? agent("status").catch(() => undefined)
          : withTimeout(agent("status"), WORKER_TIMEOUT_MS),
      ),
    );
    isLinked ||= answers.some((answer) => answer?.isLinked);
    const found = agents.filter((_, i) => answers[i]?.count);
    if (found.length > 0) return { agents: found, isLinked };
  }
  return { agents: [], isLinked };
}

/**
 * @param {RemoteAgent[]} agents
 * @returns {Promise<{liveBytes: number, calls: number}>} `calls` counts allocations and frees.
 */
export async function readTotals(agents) {
  const statuses = await Promise.all(agents.map((agent) => agent("status")));
  return {
    liveBytes: statuses.reduce((sum, { liveBytes }) => sum + liveBytes, 0),
    calls: statuses.reduce((sum, { allocated, freed }) => sum + allocated + freed, 0),
  };
}

/**
 * Returns whether a collection could be forced.
 * @param {RemoteAgent} agent
 * @param {(() => Promise<unknown>) | undefined} requestGc
 */
async function collectGarbage(agent, requestGc) {
  let freed = -1;
  for (let round = 1; round <= MOST_COLLECTIONS; round++) {
    await agent("dropGarbage");
    const collected = requestGc
      ? await requestGc().then(
          () => true,
          () => false,
        )
      : false;
    if (!(await agent("awaitFinalizers", collected))) return false;
    const before = freed;
    ({ freed } = await agent("status"));
    if (round >= FEWEST_COLLECTIONS && freed === before) break;
  }
  return true;
}

/**
 * Collects garbage, so that finalizers free their blocks, and then takes a mark if there is a label.
 * Returns whether a collection could be forced.
 * @param {RemoteAgent[]} agents
 * @param {string | undefined} label
 * @param {() => Promise<unknown>} [requestGc] for a page that has no gc() of its own
 */
export async function collectAndMark(agents, label, requestGc) {
  let collected = true;
  for (const agent of agents) {
    collected = (await collectGarbage(agent, requestGc)) && collected;
    if (label) await agent("mark", label);
  }
  return collected;
}
