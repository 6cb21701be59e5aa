// What every profiled instance in a page or process shares: the namespace, the bare globals and the
// hotkey. All of it refers to instances weakly, so that one which the app drops can be collected.
import { warn, warnOnError } from "./console.js";
import { listenForHotkey } from "./hotkey.js";
import { listenToPage } from "./page-channel.js";

/**
 * @typedef {import("../api.js").Emheap} Api
 * @typedef {{api: WeakRef<Api>, namespace: string, hotkey: boolean}} Entry
 * @typedef {{entries: Entry[], count: number, listening: boolean}} Registry
 */

// Apps linked by different releases meet here, so its shape must not change.
const REGISTRY_KEY = Symbol.for("emheap.instances");

/** @type {(keyof Api)[]} */
const BARE_GLOBALS = ["downloadSnapshot", "getSnapshotJson"];

const UNO_CLASS = "EmscriptenMemoryProfilerSupport";

/** @returns {Registry} */
function registry() {
  if (!(REGISTRY_KEY in globalThis)) {
    Reflect.set(globalThis, REGISTRY_KEY, { entries: [], count: 0, listening: false });
  }
  return Reflect.get(globalThis, REGISTRY_KEY);
}

/**
 * @param {(entry: Entry) => boolean} wanted
 * @returns {Api[]} oldest first
 */
function liveInstances(wanted) {
  const shared = registry();
  shared.entries = shared.entries.filter((entry) => entry.api.deref());
  return shared.entries.filter(wanted).flatMap((entry) => entry.api.deref() ?? []);
}

/** @param {string} [namespace] */
function newest(namespace) {
  return liveInstances((entry) => !namespace || entry.namespace === namespace).pop();
}

/**
 * @param {object} target
 * @param {(keyof Api)[]} names
 * @param {string} [namespace]
 */
function addForwarders(target, names, namespace) {
  for (const name of names.filter((name) => !(name in target))) {
    Reflect.set(target, name, (/** @type {unknown[]} */ ...parameters) => {
      const api = newest(namespace);
      if (!api) throw new Error("No profiled instance is alive.");
      return Reflect.apply(api[name], api, parameters);
    });
  }
}

/**
 * @param {string} namespace
 * @param {(keyof Api)[]} names
 */
function publish(namespace, names) {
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
    addForwarders(parent[last], names, namespace);
    return;
  }
  Object.defineProperty(parent, last, {
    configurable: true,
    enumerable: true,
    get: () => newest(namespace),
    set: (value) => Object.defineProperty(parent, last, { value, writable: true }),
  });
}

/**
 * @param {import("../api.js").Format | undefined} format
 * @param {boolean} byHotkey
 */
function downloadAll(format, byHotkey) {
  const apis = liveInstances((entry) => entry.hotkey || !byHotkey);
  if (registry().entries.length === 0) {
    warn("No profiled instance is alive, so there is nothing to download.");
  }
  for (const api of apis) {
    warnOnError(() => {
      /** @type {import("./types.js").Control} */
      const { onHotkey } = Reflect.get(api, Symbol.for("emheap.control"));
      if (byHotkey) api.mark("hotkey");
      (byHotkey && onHotkey ? onHotkey : api.downloadSnapshot)(format);
    });
  }
}

function onHotkey() {
  downloadAll(undefined, true);
}

/**
 * @param {Api} api
 * @param {import("./types.js").Host} host
 * @returns {number} the instance's number, from 1
 */
export function register(api, { settings: { namespace, hotkey }, node }) {
  const shared = registry();
  shared.entries.push({ api: new WeakRef(api), namespace, hotkey });
  try {
    publish(namespace, /** @type {(keyof Api)[]} */ (Object.keys(api)));
  } catch {
    warn(`The global ${namespace} is taken. Use Module.emheap, or link with another namespace=.`);
  }
  addForwarders(globalThis, BARE_GLOBALS);
  const inPage = typeof document !== "undefined";
  if (!shared.listening && (inPage ? hotkey : !node && typeof BroadcastChannel !== "undefined")) {
    shared.listening = true;
    if (inPage) listenForHotkey(onHotkey);
    else listenToPage(downloadAll);
  }
  return ++shared.count;
}
