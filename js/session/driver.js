// Drives agents (agent.js) from outside: finds those of an app, collects their garbage, and takes
// marks. It works alike with Puppeteer, Playwright and this process (node-host.js).
import { BEFORE_COLLECTION } from "../bridge/mark-labels.js";
import { agentScript } from "./agent.js";
import { sleep, withTimeout } from "./timers.js";

/** @typedef {import("./agent.js").Agent} Agent */

/**
 * Calls one agent's method by name.
 * @typedef {<Name extends keyof Agent>(name: Name, parameter?: unknown) => Promise<Awaited<ReturnType<Agent[Name]>>>} RemoteAgent
 */

/**
 * A frame or a worker. One that is in this thread has its agent at hand.
 * @typedef {{evaluate(script: string): Promise<any>} | {agent: RemoteAgent}} Context
 */

/**
 * Where an app runs: a page of Puppeteer's or Playwright's, or a Node process.
 * @typedef {object} AppHost
 * @property {() => Context[]} frames
 * @property {() => Context[]} workers
 * @property {() => Promise<unknown>} [requestGC] collects the frames' garbage
 */

/**
 * @typedef {object} FoundAgents
 * @property {RemoteAgent[]} agents those that have a running instance
 * @property {RemoteAgent[]} threads those of other workers that use finalizers, such as an instance's threads
 * @property {boolean} isLinked whether a profiled script has ever loaded
 * @property {boolean} isStarting whether an instance is waiting for its wasm
 * @property {boolean} usesFinalizers
 * @property {number} count of instances
 * @property {boolean} missedWorker whether a worker did not answer. In Firefox none does.
 */

// One finalizer can make more garbage, so collecting is repeated until nothing more is freed.
const FEWEST_COLLECTIONS = 2;
const MOST_COLLECTIONS = 5;

// A worker that runs a thread may never answer. One that has an instance is worth a longer wait.
const WORKER_TIMEOUT_MS = 2000;
const INSTANCE_TIMEOUT_MS = 30_000;

// How long a browser may take to drop a worker that has ended from its list.
const WORKER_END_MS = 50;

const NOT_COLLECTED =
  "garbage collection could not be forced, so blocks that only a finalizer frees may look like leaks.";
const WORKER_WAS_MISSED =
  "a worker was busy or out of reach, so its garbage could not be collected, and any instance of its own was not marked.";
export const NOT_LINKED =
  'has no profiled module. Link it with the flag: emcc … "$(npx emheap flag)". Beside preset=production, add features=all. For a package that you cannot link, use `run --attach`, or import "emheap/attach" first.';

/** @param {{attach?: boolean}} job */
export const nothingToProfile = ({ attach }) =>
  attach
    ? "has no profiled module: it loaded no wasm of 2 KB or more, or only what a line above has named."
    : NOT_LINKED;

/**
 * What stands for the answers of a worker that has ended.
 * @type {Partial<Record<keyof Agent, any>>}
 */
const ENDED_WORKER = {
  status: { count: 0, makers: [], allocated: 0, freed: 0, liveBytes: 0, exitStatus: 0 },
  awaitFinalizers: true,
  recordings: [],
};

/** The workers that have not answered the last question yet, and are not asked another. */
const busyWorkers = new WeakSet();
const workersWithInstances = new WeakSet();

/**
 * @param {Context} context
 * @param {import("./agent.js").AgentSettings} settings
 * @returns {RemoteAgent}
 */
function agentIn(context, settings) {
  if ("agent" in context) return context.agent;
  return (name, parameter) =>
    context.evaluate(
      `${agentScript(settings)} globalThis[Symbol.for("emheap.agent")].${name}(${JSON.stringify(parameter) ?? ""})`,
    );
}

/**
 * @param {Context} frame
 * @param {import("./agent.js").AgentSettings} settings
 */
async function askFrame(frame, settings) {
  const agent = agentIn(frame, settings);
  return { agent, status: await agent("status").catch(() => undefined) };
}

/**
 * @param {AppHost} host
 * @param {Context} worker
 * @param {import("./agent.js").AgentSettings} settings
 */
async function askWorker(host, worker, settings) {
  /** @type {RemoteAgent} */
  const agent = (name, parameter) =>
    agentIn(worker, settings)(name, parameter).catch(async (error) => {
      await sleep(WORKER_END_MS);
      if (host.workers().includes(worker)) throw error;
      return ENDED_WORKER[name];
    });
  if (busyWorkers.has(worker)) return { agent, status: undefined };
  busyWorkers.add(worker);
  const status = await withTimeout(
    agent("status").finally(() => busyWorkers.delete(worker)),
    workersWithInstances.has(worker) ? INSTANCE_TIMEOUT_MS : WORKER_TIMEOUT_MS,
  );
  if (status?.count) workersWithInstances.add(worker);
  return { agent, status };
}

/**
 * Makes an agent in each frame and worker that has none yet, and asks them all what they have.
 * @param {AppHost} host
 * @param {import("./agent.js").AgentSettings} settings
 * @returns {Promise<FoundAgents>}
 */
export async function findAgents(host, settings) {
  const frames = await Promise.all(host.frames().map((frame) => askFrame(frame, settings)));
  const workers = await Promise.all(host.workers().map((each) => askWorker(host, each, settings)));
  const all = [...frames, ...workers];
  const running = all.filter(({ status }) => status?.count);
  const threads = workers.filter(({ status }) => status?.usesFinalizers && !status.count);
  return {
    agents: running.map(({ agent }) => agent),
    threads: threads.map(({ agent }) => agent),
    isLinked: all.some(({ status }) => status?.isLinked),
    isStarting: all.some(({ status }) => status?.isStarting),
    usesFinalizers: all.some(({ status }) => status?.usesFinalizers),
    count: all.reduce((sum, { status }) => sum + (status?.count ?? 0), 0),
    missedWorker: workers.some(({ status }) => !status),
  };
}

/**
 * @param {RemoteAgent[]} agents
 * @returns {Promise<{makers: string[], liveBytes: number, calls: number}>} `makers` has the line that
 *   made each instance, and `calls` counts allocations and frees.
 */
export async function readTotals(agents) {
  const statuses = await Promise.all(agents.map((agent) => agent("status")));
  return {
    makers: statuses.flatMap(({ makers }) => makers),
    liveBytes: statuses.reduce((sum, { liveBytes }) => sum + liveBytes, 0),
    calls: statuses.reduce((sum, { allocated, freed }) => sum + allocated + freed, 0),
  };
}

/**
 * Returns whether a collection could be forced everywhere.
 * @param {AppHost} host
 * @param {FoundAgents} found
 */
async function collectGarbage(host, { agents, threads }) {
  const all = [...agents, ...threads];
  let [calls, collected] = [-1, true];
  for (let round = 1; round <= MOST_COLLECTIONS && collected; round++) {
    await Promise.all(all.map((agent) => agent("dropGarbage")));
    await host.requestGC?.().catch(() => {});
    collected = (await Promise.all(all.map((agent) => agent("awaitFinalizers")))).every(Boolean);
    const before = calls;
    ({ calls } = await readTotals(agents));
    if (round >= FEWEST_COLLECTIONS && calls === before) break;
  }
  return collected;
}

/**
 * Collects garbage, so that finalizers free their blocks, and then takes a mark if there is a label.
 * In an app that uses finalizers, a mark before the collection records what was waiting for them.
 * Where there are several instances, it is also the last snapshot of any that gets collected.
 * @param {AppHost} host
 * @param {FoundAgents} found
 * @param {string | undefined} label
 * @returns {Promise<import("./types.js").Progress[]>} warnings
 */
export async function collectAndMark(host, found, label) {
  /** @param {string} text */
  const mark = (text) => Promise.all(found.agents.map((agent) => agent("mark", text)));
  /** @param {boolean} isHeld */
  const setHeld = (isHeld) =>
    found.count > 1 && Promise.all(found.agents.map((agent) => agent("setHeld", isHeld)));
  if (found.usesFinalizers || found.count > 1) await mark(BEFORE_COLLECTION);
  await setHeld(false);
  const collected = await collectGarbage(host, found);
  await setHeld(true);
  if (label) await mark(label);
  return [
    ...(collected ? [] : [{ warning: NOT_COLLECTED }]),
    ...(found.missedWorker ? [{ warning: WORKER_WAS_MISSED, missedWorker: true }] : []),
  ];
}
