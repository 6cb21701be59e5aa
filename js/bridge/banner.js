// The console lines at start-up, which say how to get a profile.
import { hint, inform, inMegabytes } from "./console.js";

/** @param {import("./bridge.js").Bridge} bridge */
export function showBanner(bridge) {
  const { settings, node } = bridge.host;
  const { stacks } = bridge.commands.identity();
  const { borrowed } = bridge.tableMemory();
  const how = bridge.host.attached
    ? `attached to ${bridge.host.attached.name}`
    : `${stacks} stacks`;
  const lines = [`Emscripten native memory profiler (emheap, ${how}) activated.`];
  if (node) lines.push("Set EMHEAP_OUT=heap.speedscope.json to save a profile at exit.");
  const inWorker = !node && typeof document === "undefined";
  if (settings.hotkey) {
    const where = inWorker ? 'In a page that imports "emheap/page", press' : "In a page, press";
    lines.push(
      `${inWorker || node ? where : "Press"} Ctrl+Shift+H to download a profile for speedscope.`,
    );
  }
  const prefix = inWorker ? "" : `${settings.namespace}.`;
  lines.push(`For PerfView, run: ${prefix}downloadSnapshot("perfview")`);
  for (const line of lines) hint(line);
  if (!bridge.enabled) inform(`It records nothing until ${prefix}start() is called.`);
  if (settings.sample > 0) {
    inform(`It samples about every ${settings.sample} bytes, so its figures are estimates.`);
  }
  if (borrowed > 0) {
    inform(
      `Its tables take up to ${inMegabytes(borrowed)} of the app's memory; budget= changes that.`,
    );
  }
}
