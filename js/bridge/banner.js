import { inform } from "./console.js";

/**
 * @param {import("./types.js").Host} host
 * @param {string} stacks the mode really in use
 */
export function showBanner(host, stacks) {
  const { namespace, hotkey, borrowed } = host.settings;
  const inPage = typeof document !== "undefined";
  const lines = [`Emscripten native memory profiler (emheap, ${stacks} stacks) activated.`];
  if (host.fs) lines.push("Set EMHEAP_OUT=heap.speedscope.json to save a profile at exit.");
  if (hotkey) {
    const press = inPage ? "Press" : "In a page, press";
    lines.push(`${press} Ctrl+Shift+H to download a profile for speedscope.`);
  }
  lines.push(`For PerfView, run: ${namespace}.downloadSnapshot("perfview")`);
  if (borrowed > 0) {
    const megabytes = Number((borrowed / 2 ** 20).toFixed(2));
    lines.push(`Its tables take up to ${megabytes} MB of the app's memory; budget= changes that.`);
  }
  for (const line of lines) inform(host, line);
}
