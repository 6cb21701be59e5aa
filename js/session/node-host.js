// Makes this Node process look to driver.js as a page does: this thread is its one frame, and its
// worker threads are reached through Node's inspector, which needs no port.
import { Session } from "node:inspector";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { InputError } from "../analysis/errors.js";
import { findAgents, NOT_LINKED } from "./driver.js";
import { clearInterval, setInterval, sleep } from "./timers.js";

const POLL_MS = 10;
// How long to wait for an instance that is loading its wasm, and for one that is needed to appear.
const STARTING_TIMEOUT_MS = 3000;

// The inspector interrupts a worker wherever it is, even inside malloc. So a script first waits for
// the worker's event loop, by a means that runs no JavaScript of Node's.
const WHEN_IDLE = "Atomics.waitAsync(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1).value";

/** @type {(() => void) | undefined} */
let exposedGc;

function exposeGc() {
  setFlagsFromString("--expose-gc");
  const gc = runInNewContext("gc");
  setFlagsFromString("--no-expose-gc");
  return gc;
}

class WorkerThread {
  /** @type {Map<number, (reply: any) => void>} */
  pending = new Map();
  lastId = 0;
  hasEnded = false;

  /** @param {(message: string) => void} send */
  constructor(send) {
    this.send = send;
  }

  /** @param {string} script */
  async evaluate(script) {
    const id = ++this.lastId;
    const expression = `${WHEN_IDLE}.then(() => (0, eval)(${JSON.stringify(script)}))`;
    const params = { expression, awaitPromise: true, returnByValue: true };
    // Waiting for the inspector does not keep the process alive.
    const alive = setInterval(() => {}, 1000);
    const { result } = await new Promise((resolve) => {
      if (this.hasEnded) return resolve({});
      this.pending.set(id, resolve);
      this.send(JSON.stringify({ id, method: "Runtime.evaluate", params }));
    });
    clearInterval(alive);
    this.pending.delete(id);
    if (!result || result.exceptionDetails)
      throw new Error(`A worker failed: ${result?.result.description ?? "it has ended."}`);
    return result.result.value;
  }

  end() {
    this.hasEnded = true;
    for (const resolve of this.pending.values()) resolve({});
  }
}

export class NodeHost {
  /**
   * By the inspector's session id.
   * @type {Map<string, WorkerThread>}
   */
  threads = new Map();
  session = new Session();
  /** An instance whose wasm has failed never starts, and is waited for only once. */
  hasStalledInstance = false;
  hasHadInstance = false;

  /**
   * @param {string} name of the app, for an error
   * @param {import("./agent.js").Agent} agent of this thread
   * @param {import("./agent.js").AgentSettings} settings for the agents of the workers
   */
  constructor(name, agent, settings) {
    this.name = name;
    /** @type {import("./driver.js").RemoteAgent} */
    this.agent = async (method, parameter) => Reflect.apply(agent[method], agent, [parameter]);
    this.settings = settings;
  }

  /** Node shows the workers only to the main thread. Elsewhere this finds none. */
  watchWorkers() {
    const { session, threads } = this;
    session.connect();
    session.on("NodeWorker.attachedToWorker", ({ params: { sessionId } }) => {
      /** @param {string} message */
      const send = (message) =>
        session.post("NodeWorker.sendMessageToWorker", { sessionId, message });
      threads.set(sessionId, new WorkerThread(send));
    });
    session.on("NodeWorker.receivedMessageFromWorker", ({ params: { sessionId, message } }) => {
      const reply = JSON.parse(message);
      threads.get(sessionId)?.pending.get(reply.id)?.(reply);
      // Node runs no promise callbacks after the inspector's, until some other event comes.
      sleep(0);
    });
    session.on("NodeWorker.detachedFromWorker", ({ params: { sessionId } }) => {
      threads.get(sessionId)?.end();
      threads.delete(sessionId);
    });
    session.post("NodeWorker.enable", { waitForDebuggerOnStart: false });
  }

  frames() {
    return [{ agent: this.agent }];
  }

  workers() {
    return [...this.threads.values()];
  }

  async requestGC() {
    if (globalThis.gc) return; // The agent will call it.
    exposedGc ??= exposeGc();
    // The stack must unwind first, because it holds on to what a WeakRef has just returned.
    await sleep(0);
    exposedGc?.();
  }

  /** @type {import("./scenario.js").WaitForAgents} */
  waitForAgents = async (areNeeded) => {
    for (let waited = 0; ; waited += POLL_MS) {
      const found = await findAgents(this, this.settings);
      this.hasHadInstance ||= found.agents.length > 0;
      const isMissing = areNeeded && !this.hasHadInstance;
      if (!isMissing && (!found.isStarting || this.hasStalledInstance)) return found;
      if (waited >= STARTING_TIMEOUT_MS) {
        if (isMissing) throw new InputError(`${this.name} ${NOT_LINKED}`);
        this.hasStalledInstance = true;
        return found;
      }
      await sleep(POLL_MS);
    }
  };

  close() {
    this.session.disconnect();
    for (const thread of this.threads.values()) thread.end();
  }
}
