// The global `emheap`, once a module has been attached. Its calls go to the newest instance, as they
// do among linked ones. But an attached instance has no `Module.emheap`, so the calls that a verdict
// depends on also go to every one of those.
import LINK_OPTIONS from "../../src/port/options.json" with { type: "json" };
import { registry } from "../bridge/globals.js";
import { liveInstances } from "../bridge/namespace.js";

export const NAMESPACE = LINK_OPTIONS.namespace.default;

/** @type {WeakSet<import("../api.js").Emheap>} */
export const attachedApis = new WeakSet();

/** @param {"mark" | "setCallers"} name */
const forAll =
  (name) =>
  (/** @type {unknown[]} */ ...parameters) => {
    const apis = liveInstances(registry(), ({ namespace }) => namespace === NAMESPACE);
    for (const api of apis.filter((each) => attachedApis.has(each) || each === apis.at(-1)))
      Reflect.apply(api[name], api, parameters);
  };

/** Call before making a bridge, which adds the other calls. A global of the app's own is kept. */
export function takeGlobal() {
  const present = Reflect.get(globalThis, NAMESPACE);
  if (present === undefined || present?.[Symbol.for("emheap.control")])
    Reflect.set(globalThis, NAMESPACE, { mark: forAll("mark"), setCallers: forAll("setCallers") });
}
