// Completes core-imports.js for features=all. tsc checks that each call from C is then implemented.
import * as C from "../../dist/definitions.js";
import { encodeText, joinBytes } from "./bytes.js";
import { warn, warnOnError } from "./console.js";
import { coreImportsOf } from "./core-imports.js";
import { EngineStack, engineStackImports } from "./engine-stack.js";
import { showInPerformancePanel } from "./events.js";
import { gaugeImports } from "./gauges.js";
import { heapScanImports } from "./heap-scan.js";
import { keptCaptureImports } from "./kept-captures.js";

/**
 * @typedef {import("./bridge.js").Bridge} Bridge
 * @typedef {import("../../dist/definitions.js").Imports} Imports
 */

/** @param {Bridge} bridge */
function recordingImports(bridge) {
  const { host, commands, recording } = bridge;
  /** @type {Uint8Array[]} */
  const graph = [];
  /** @type {Record<number, () => Uint8Array | undefined>} */
  const openers = {
    [C.EMHEAP_JS_RECORDING]: () => recording.bytes(),
    [C.EMHEAP_JS_SNAPSHOT_PAIR]: () => commands.snapshotPair,
    [C.EMHEAP_JS_GRAPH]: () => joinBytes(graph.splice(0)),
  };
  /** @type {(Uint8Array | undefined)[]} */
  const open = [];
  /** @satisfies {Partial<Imports>} */
  const imports = {
    append_to_recording: (bytes, size) => recording.append(host.view(bytes, size).slice()),
    snapshot_taken: (isMark, label, liveBytes) => {
      if (!host.node)
        showInPerformancePanel(isMark ? label : "snapshot", "Live", liveBytes, Boolean(isMark));
      warnOnError(() => bridge.toMainThread({ snapshotTaken: true }));
    },
    append_to_graph: (bytes, size) => graph.push(host.view(bytes, size).slice()),
    open_buffer: (buffer) => {
      open[buffer] = openers[buffer]();
      return open[buffer]?.length ?? 0;
    },
    read_buffer: (buffer, at, to, size) =>
      host.view(to, size).set(open[buffer]?.subarray(at, at + size) ?? []),
    close_buffer: (buffer) => delete open[buffer],
  };
  return imports;
}

/**
 * @param {Bridge} bridge
 * @returns {Imports}
 */
export function importsOf(bridge) {
  const { host } = bridge;
  const stack = host.attached?.stack ?? new EngineStack(host.settings);
  const imports = coreImportsOf(bridge, {
    stack_overflowed: () => Boolean(warnOnError(() => bridge.stackOverflow.report())),
    warn_lines: warn,
    ...recordingImports(bridge),
    ...gaugeImports(host, bridge.gauges),
    ...heapScanImports(host),
  });
  return {
    ...imports,
    ...engineStackImports(host, stack, bridge.scripts),
    ...keptCaptureImports(stack),
    settings: (to, capacity) => {
      const { build, stacks, callers, interval, memory } = host.settings;
      const json = JSON.stringify({ ...build, stacks, callers, interval, budget: memory.budget });
      return encodeText(host.view(to, capacity), json);
    },
    memory_grew: (previousBytes, memoryBytes) => {
      if (!host.node) showInPerformancePanel("memory grew", "Memory", memoryBytes, false);
      imports.memory_grew(previousBytes, memoryBytes);
    },
  };
}
