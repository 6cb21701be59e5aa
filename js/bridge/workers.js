// Tells C which workers will never release a lock that they hold; src/runtime/threads/lock.h says why.
//
// A worker and its Worker object must agree on a *tag* for that. Under Node it is the thread's id. In a
// browser it is a random number, which the worker sends to its parent as it loads.
import * as C from "../../dist/definitions.js";

const TAG_KEY = "emheapWorkerTag";

/**
 * Runs on every thread as its module loads. Returns the thread's tag, or 0 if it needs none.
 * @param {import("./core-bridge.js").CoreBridge} bridge
 */
export function startWorker({ host, commands }) {
  if (!host.isThread) return 0;
  const releaseLocks = () => commands.numbers(C.EMHEAP_COMMAND_RELEASE_LOCKS);
  if (host.node) {
    process.on("exit", releaseLocks);
    return host.node.workers().threadId;
  }
  if (!("WorkerGlobalScope" in globalThis)) return 0; // an audio worklet
  const [tag] = crypto.getRandomValues(new Uint32Array(1));
  addEventListener("error", releaseLocks);
  const sendTag = () => postMessage({ [TAG_KEY]: tag });
  sendTag();
  // A pool's worker may load before its parent listens. The parent does by its own first message.
  addEventListener("message", sendTag, { once: true });
  return tag;
}

/**
 * Reports a call of the worker's terminate(), whoever makes it. Call this before any other code listens
 * to the worker, so that none sees the message with its tag.
 * @param {import("./core-bridge.js").CoreBridge} bridge
 * @param {Worker & {threadId?: number}} worker
 */
export function watchWorker({ host, commands }, worker) {
  if (Object.hasOwn(worker, "terminate")) return;
  let tag = worker.threadId;
  /** @param {MessageEvent} event */
  const takeTag = (event) => {
    if (event.data?.[TAG_KEY] === undefined) return;
    tag = event.data[TAG_KEY];
    event.stopImmediatePropagation();
  };
  if (!host.node) worker.addEventListener("message", takeTag, { capture: true });
  const { terminate } = worker;
  worker.terminate = () => {
    const result = terminate.call(worker);
    if (tag) commands.numbers(C.EMHEAP_COMMAND_WORKER_TERMINATED, String(tag));
    return result;
  };
}
