// The profiler's messages on the app's console.
import { printableLines } from "./printable.js";

export const PREFIX = "[MemoryProfiler] ";

/**
 * Node's modules, if this is Node. Weak, because the object's functions close over an instance.
 * @type {WeakRef<NonNullable<import("./types.js").Host["node"]>> | undefined}
 */
let consoleNode;

/**
 * Under Node everything goes to standard error, because standard output is the app's.
 * @param {Pick<import("./types.js").Host, "node">} host
 */
export function connectConsole(host) {
  consoleNode = host.node && new WeakRef(host.node);
}

/** @param {string} message */
const withPrefix = (message) => PREFIX + printableLines(message);

/**
 * Never throws, because it is called inside the app's allocations.
 * @param {string} message
 */
export function warn(message) {
  const node = consoleNode?.deref();
  try {
    if (node && !node.workers().isMainThread) {
      // A worker's console goes through the main thread, which may be blocked or about to exit.
      node.fs.writeSync(2, `${withPrefix(message)}\n`);
    } else {
      console.warn(withPrefix(message));
    }
  } catch {
    // The app has replaced the console with one that throws, or has closed standard error.
  }
}

/** @param {string} message */
export function inform(message) {
  if (consoleNode) warn(message);
  else console.info(withPrefix(message));
}

/**
 * For what only a person at the browser needs. `emheap run` hides these lines, by their console level.
 * @param {string} message
 */
export function hint(message) {
  if (consoleNode) warn(message);
  else console.log(withPrefix(message));
}

/** @param {unknown} error */
export function messageOf(error) {
  try {
    return String(error instanceof Error ? error.message : error);
  } catch {
    return "Something was thrown that has no text.";
  }
}

/**
 * Runs `act`, and turns an exception into a warning: the profiler must never throw into the app.
 * @template T
 * @param {() => T} act
 */
export function warnOnError(act) {
  try {
    return act();
  } catch (error) {
    warn(messageOf(error));
    return undefined;
  }
}

/** @param {number} bytes */
export function inMegabytes(bytes) {
  return `${Number((bytes / 2 ** 20).toFixed(2))} MB`;
}
