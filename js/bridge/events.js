// The events of the public API's on(), and their entries in the DevTools Performance panel.
import { inMegabytes, warnOnError } from "./console.js";

export class Events {
  /** @type {Map<string, Set<(event: any) => unknown>>} */
  listeners = new Map(["out-of-memory", "grow", "limit"].map((type) => [type, new Set()]));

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
   * Returns what the listeners returned.
   * @param {import("./types.js").AnyEvent} event
   */
  fire(event) {
    const listeners = [...(this.listeners.get(event.type) ?? [])];
    return listeners.map((listener) => warnOnError(() => listener({ ...event })));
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
