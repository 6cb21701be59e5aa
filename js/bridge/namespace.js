// Puts the newest instance's API at the namespace, and two of its calls at bare globals. All of it
// refers to instances weakly, so that one which the app drops can be collected.
import { warn } from "./console.js";

/**
 * @typedef {import("../api.js").Emheap} Api
 * @typedef {{api: WeakRef<Api>, namespace: string, hotkey: boolean}} Entry
 * @typedef {{entries: Entry[], count: number, listening: boolean}} Registry
 */

/** @type {(keyof Api)[]} */
const BARE_GLOBALS = ["downloadSnapshot", "getSnapshotJson"];

const UNO_CLASS = "EmscriptenMemoryProfilerSupport";

/**
 * @param {symbol} key of the global object
 * @returns {Registry}
 */
export function registryAt(key) {
  if (!(key in globalThis))
    Reflect.set(globalThis, key, { entries: [], count: 0, listening: false });
  return Reflect.get(globalThis, key);
}

/**
 * @param {Registry} registry
 * @param {(entry: Entry) => boolean} wanted
 * @returns {Api[]} oldest first
 */
export function liveInstances(registry, wanted) {
  registry.entries = registry.entries.filter((entry) => entry.api.deref());
  return registry.entries.filter(wanted).flatMap((entry) => entry.api.deref() ?? []);
}

/**
 * @param {Registry} registry
 * @param {string} [namespace]
 */
function newest(registry, namespace) {
  return liveInstances(registry, (entry) => !namespace || entry.namespace === namespace).pop();
}

/**
 * @param {Registry} registry
 * @param {object} target
 * @param {(keyof Api)[]} names
 * @param {string} [namespace]
 */
function addForwarders(registry, target, names, namespace) {
  for (const name of names.filter((name) => !(name in target))) {
    Reflect.set(target, name, (/** @type {unknown[]} */ ...parameters) => {
      const api = newest(registry, namespace);
      if (!api) throw new Error("No profiled instance is alive.");
      return Reflect.apply(api[name], api, parameters);
    });
  }
}

/**
 * @param {Registry} registry
 * @param {string} namespace
 * @param {(keyof Api)[]} names
 */
function publish(registry, namespace, names) {
  const path = namespace.split(".");
  const last = path[path.length - 1];
  /** @type {any} */
  let parent = globalThis;
  for (const part of path.slice(0, -1)) {
    parent[part] ??= {};
    parent = parent[part];
  }
  // Uno's bootstrapper has put its own class there, whose methods need Emscripten's --memoryprofiler.
  if (last === UNO_CLASS && typeof parent[last] === "function") {
    for (const name of BARE_GLOBALS) Reflect.deleteProperty(parent[last], name);
  }
  if (parent[last] !== undefined) {
    addForwarders(registry, parent[last], names, namespace);
    return;
  }
  Object.defineProperty(parent, last, {
    configurable: true,
    enumerable: true,
    get: () => newest(registry, namespace),
    set: (value) => Object.defineProperty(parent, last, { value, writable: true }),
  });
}

/**
 * @param {Registry} registry
 * @param {Api} api
 * @param {import("./types.js").Settings} settings
 */
export function addInstance(registry, api, { namespace, hotkey }) {
  registry.entries.push({ api: new WeakRef(api), namespace, hotkey });
  try {
    publish(registry, namespace, /** @type {(keyof Api)[]} */ (Object.keys(api)));
  } catch {
    warn(`The global ${namespace} is taken. Use Module.emheap, or link with another namespace=.`);
  }
  addForwarders(registry, globalThis, BARE_GLOBALS);
}
