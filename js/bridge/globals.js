// What the instances of features=all in a page or process share: a registry, by which `emheap run`
// finds them too, and the hotkey.
import { warn, warnOnError } from "./console.js";
import { listenForHotkey } from "./hotkey.js";
import { addInstance, liveInstances, registryAt } from "./namespace.js";
import { listenToPage } from "./page-channel.js";

// Apps linked by different releases meet here, so the registry's shape must not change.
export const registry = () => registryAt(Symbol.for("emheap.instances"));

/**
 * @param {import("../api.js").Format | undefined} format
 * @param {boolean} byHotkey
 */
function downloadAll(format, byHotkey) {
  const apis = liveInstances(registry(), (entry) => entry.hotkey || !byHotkey);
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
 * @param {import("../api.js").Emheap} api
 * @param {import("./types.js").Host} host
 * @returns {number} the instance's number, from 1
 */
export function register(api, { settings, node }) {
  const shared = registry();
  const { hotkey } = settings;
  addInstance(shared, api, settings);
  const inPage = typeof document !== "undefined";
  if (!shared.listening && (inPage ? hotkey : !node && typeof BroadcastChannel !== "undefined")) {
    shared.listening = true;
    if (inPage) listenForHotkey(onHotkey);
    else listenToPage(downloadAll);
  }
  return ++shared.count;
}
