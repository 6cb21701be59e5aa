// Marks the instances in a page or a process from outside, with their garbage collected first.
import { setTimeout as sleep } from "node:timers/promises";
import { agentScript } from "./agent.js";

/**
 * @typedef {import("./agent.js").Agent} Agent
 * @typedef {<Name extends keyof Agent>(name: Name, parameter?: unknown) => Promise<Awaited<ReturnType<Agent[Name]>>>} Line
 * @typedef {{evaluate(script: string): Promise<any>}} Context
 */

// One finalizer can make more garbage, so it takes rounds.
const FEWEST_COLLECTIONS = 2;
const MOST_COLLECTIONS = 5;

// A worker that runs a thread may never answer.
const WORKER_PATIENCE_MS = 1000;

export const NOT_COLLECTED =
  "garbage collection could not be forced, so blocks that only a finalizer frees may look like leaks.";
export const NOT_LINKED =
  'has no profiled module. Link it with the flag: emcc … "$(npx emheap flag)"';

/**
 * @template T
 * @param {Promise<T>} promise
 * @param {number} milliseconds
 * @returns {Promise<T | undefined>} undefined if it fails or is late
 */
export function atMost(promise, milliseconds) {
  return Promise.race([
    promise.catch(() => undefined),
    sleep(milliseconds, undefined, { ref: false }),
  ]);
}

/**
 * Lines to the agents that have instances: those of a page's frames, or else of its workers.
 * @param {{frames(): Context[], workers(): Context[]}} page Puppeteer's or Playwright's
 * @param {Parameters<typeof agentScript>[0]} settings
 * @returns {Promise<{lines: Line[], isLinked: boolean}>}
 */
export async function findAgents(page, settings) {
  /** @type {(context: Context) => Line} */
  const lineTo = (context) => (name, parameter) =>
    context.evaluate(
      `${agentScript(settings)} globalThis[Symbol.for("emheap.agent")].${name}(${JSON.stringify(parameter) ?? ""})`,
    );
  let isLinked = false;
  for (const contexts of [page.frames(), page.workers()]) {
    const lines = contexts.map(lineTo);
    const answers = await Promise.all(
      lines.map((line, i) =>
        "parentFrame" in contexts[i]
          ? line("status").catch(() => undefined)
          : atMost(line("status"), WORKER_PATIENCE_MS),
      ),
    );
    isLinked ||= answers.some((answer) => answer?.isLinked);
    const found = lines.filter((_, i) => answers[i]?.count);
    if (found.length > 0) return { lines: found, isLinked };
  }
  return { lines: [], isLinked };
}

/**
 * @param {Line} line
 * @param {(() => Promise<unknown>) | undefined} requestGc
 */
async function collectGarbage(line, requestGc) {
  let freed = -1;
  for (let round = 1; round <= MOST_COLLECTIONS; round++) {
    await line("dropGarbage");
    const collected = requestGc
      ? await requestGc().then(
          () => true,
          () => false,
        )
      : false;
    if (!(await line("awaitFinalizers", collected))) return false;
    const before = freed;
    ({ freed } = await line("status"));
    if (round >= FEWEST_COLLECTIONS && freed === before) break;
  }
  return true;
}

/**
 * Returns whether the garbage could be collected. With no label it does only that.
 * @param {Line[]} lines
 * @param {string | undefined} label
 * @param {() => Promise<unknown>} [requestGc] for a page that has no gc() of its own
 */
export async function collectAndMark(lines, label, requestGc) {
  let collected = true;
  for (const line of lines) {
    collected = (await collectGarbage(line, requestGc)) && collected;
    if (label) await line("mark", label);
  }
  return collected;
}
