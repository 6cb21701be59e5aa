// The imports of src/track/js.h, without their prefix.
import { CommandError, Status } from "./commands.js";
import { messageOf, warn, warnOnError } from "./console.js";
import { EngineStack } from "./engine.js";
import { EVENTS_FROM_C, showInPerformancePanel } from "./events.js";
import { Gauges } from "./gauges.js";
import { scanImportsOf } from "./graph.js";
import { encodeText, joinBytes } from "./memory.js";

/** @typedef {(...parameters: number[]) => unknown} Import */

/**
 * In the order of emheap_option.
 * @param {import("./bridge.js").Bridge} bridge
 * @returns {(() => number | boolean)[]}
 */
function optionsOf(bridge) {
  const { settings, isThread, node } = bridge.host;
  return [
    () => settings.stacks === "verify",
    () => bridge.tableMemory().budget,
    () => bridge.tableMemory().reserve,
    () => ["all", "sampled", "none"].indexOf(settings.callers),
    () => settings.sample,
    () => settings.hasSideModules,
    () => settings.sbrkAborts,
    () => !!node || (isThread && "WorkerGlobalScope" in globalThis),
    // Not Math.random, which an app may have seeded. Node is slow to load crypto.
    () =>
      (node ? process.hrtime()[1] : globalThis.crypto?.getRandomValues(new Uint32Array(1))[0]) ??
      Date.now() % 2 ** 32,
    () => bridge.canWalkHeap,
    () => Number(bridge.commands.running[0].argument),
  ];
}

/**
 * @param {import("./bridge.js").Bridge} bridge
 * @returns {Record<string, Import>}
 */
function recordingImportsOf({ host, commands, recording }) {
  /**
   * In the order of emheap_held.
   * @type {(Uint8Array | undefined)[]}
   */
  const held = [];
  /** @type {Uint8Array[]} */
  const graph = [];
  const holders = [() => recording.bytes(), () => commands.pair, () => joinBytes(graph.splice(0))];
  const gauges = new Gauges(host.probes);
  return {
    hold_graph: (bytes, size) => graph.push(host.view(bytes, size).slice()),
    read_gauges: (stackBytes) => {
      warnOnError(() => gauges.read(stackBytes));
      return gauges.all.length;
    },
    gauge_name: (gauge, to, size) => encodeText(host.view(to, size), gauges.all[gauge - 1].name),
    gauge_change: (gauge) => gauges.all[gauge - 1].value - gauges.all[gauge - 1].recorded,
    record: (bytes, size) => recording.arriving.push(host.view(bytes, size).slice()),
    settings: (to, size) => {
      const { build, stacks, callers, interval, memory } = host.settings;
      const json = JSON.stringify({ ...build, stacks, callers, interval, budget: memory.budget });
      return encodeText(host.view(to, size), json);
    },
    open: (which) => {
      held[which] = holders[which]();
      return held[which]?.length;
    },
    read: (which, at, to, size) =>
      host.view(to, size).set(held[which]?.subarray(at, at + size) ?? []),
    close: (which) => delete held[which],
  };
}

/** @param {import("./bridge.js").Bridge} bridge */
export function importsOf(bridge) {
  const { host, commands, outOfMemory } = bridge;
  const options = optionsOf(bridge);
  const engine = new EngineStack(host.settings);
  /** @type {Record<string, Import>} */
  const numeric = {
    option: (index) => Number(options[index]()),
    started: () => bridge.start(),
    allocation_failed: () => outOfMemory.report(false),
    aborting: () => (bridge.started || host.isThread) && bridge.end(outOfMemory.report(true)),
    exited: () => bridge.end(true),
    event: (which, first, second) => {
      const [type, firstKey, secondKey] = EVENTS_FROM_C[which];
      if (type === "grow" && !host.node)
        showInPerformancePanel("memory grew", "Memory", second, false);
      bridge.toMainThread({ event: { type, [firstKey]: first, [secondKey]: second } });
    },
    ...recordingImportsOf(bridge),
    ...scanImportsOf(host),
    argument: (to, capacity) => commands.giveArgument(host.view(to, capacity)),
    output: (bytes, size) => commands.takeOutput(host.view(bytes, size)),
    capture: (limit) => engine.capture(limit >>> 0),
    frame_kind: (index) => engine.kindOf(index),
    frame_value: (index) => engine.valueAt(index),
    remember_frame: (index, value) => engine.remember(index, value),
    frame_name: (index, to, size) => encodeText(host.view(to, size), engine.nameOf(index)),
    frame_file: (index, to, size) => encodeText(host.view(to, size), engine.fileOf(index)),
    frame_line: (index) => engine.lineOf(index),
    frame_column: (index) => engine.columnOf(index),
  };
  /** @param {string} path */
  const write = (path) => {
    try {
      bridge.save(path);
      return Status.ok;
    } catch (error) {
      warn(`emheap_write: ${messageOf(error)}`);
      return error instanceof CommandError ? error.status : Status.writeFailed;
    }
  };
  /**
   * @param {string | undefined} label
   * @param {number} liveBytes
   */
  const recorded = (label, liveBytes) => {
    if (!host.node)
      showInPerformancePanel(label ?? "snapshot", "Live", liveBytes, label !== undefined);
    warnOnError(() => bridge.toMainThread({ spooled: true }));
  };
  return Object.assign(numeric, { warn, write, recorded });
}
