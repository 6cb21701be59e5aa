// The events of the public API's on(), and their entries in the DevTools Performance panel.
import { inMegabytes, messageOf, warn } from "./console.js";

export class Events {
  /** @type {Map<string, Set<(event: any) => unknown>>} */
  listeners = new Map(["out-of-memory", "grow", "limit"].map((type) => [type, new Set()]));
  /**
   * The listeners that have been called and have not returned.
   * @type {Set<unknown>}
   */
  running = new Set();

  /** @param {import("./types.js").Host} host */
  constructor(host) {
    this.host = host;
  }

  /**
   * @param {string} type
   * @param {(event: any) => unknown} listener
   */
  on(type, listener) {
    const listeners = this.listeners.get(type);
    if (!listeners || typeof listener !== "function") {
      const types = [...this.listeners.keys()].join('", "');
      throw new TypeError(`on() takes one of the events "${types}", and a function.`);
    }
    listeners.add(listener);
    return () => void listeners.delete(listener);
  }

  /**
   * Returns what the listeners returned. A listener is not told of an event that it causes itself,
   * because one that allocates could then call itself without end.
   * @param {import("./types.js").AnyEvent} event
   */
  fire(event) {
    return [...(this.listeners.get(event.type) ?? [])]
      .filter((listener) => !this.running.has(listener))
      .map((listener) => this.call(listener, event));
  }

  /**
   * A listener runs inside one of the app's allocations, so its failure must go no further.
   * @param {(event: any) => any} listener
   * @param {import("./types.js").AnyEvent} event
   */
  call(listener, event) {
    /** @param {unknown} error */
    const report = (error) => warn(`A listener for "${event.type}" failed: ${messageOf(error)}`);
    const restoreStackPointer = this.host.saveStackPointer();
    this.running.add(listener);
    try {
      const result = listener({ ...event });
      // Node ends the process at a rejection that nothing handles.
      if (typeof result?.then === "function") result.then(undefined, report);
      return result;
    } catch (error) {
      restoreStackPointer(); // The exception may have come through wasm frames.
      return report(error);
    } finally {
      this.running.delete(listener);
    }
  }
}

/**
 * The entry is cleared at once: the panel has it by then, and the page's own buffer would only grow.
 * @param {string} name
 * @param {string} property
 * @param {number} bytes
 * @param {boolean} isMark
 */
export function showInPerformancePanel(name, property, bytes, isMark) {
  const title = `emheap: ${name}`;
  const devtools = { track: "emheap", properties: [[property, inMegabytes(bytes)]] };
  try {
    if (isMark) {
      performance.mark(title, { detail: { devtools: { ...devtools, dataType: "marker" } } });
      performance.clearMarks(title);
    }
    const start = performance.now();
    performance.measure(title, { start, duration: 1, detail: { devtools } });
    performance.clearMeasures(title);
  } catch {
    // An audio worklet has no timeline.
  }
}
