// Implements the calls from C to JavaScript. src/runtime/host/imports.h defines and describes them;
// here they lack its `emheap_js_` prefix. tsc checks that each one is here.
import * as C from "../../dist/definitions.js";
import { encodeText, joinBytes } from "./bytes.js";
import { CALLERS, CommandError, STOPPED } from "./commands.js";
import { messageOf, warn, warnOnError } from "./console.js";
import { engineStackImports } from "./engine-stack.js";
import { showInPerformancePanel } from "./events.js";
import { gaugeImports } from "./gauges.js";
import { heapScanImports } from "./heap-scan.js";
import { printable } from "./printable.js";

/**
 * @typedef {import("./bridge.js").Bridge} Bridge
 * @typedef {import("../../dist/definitions.js").Imports} Imports
 */

/** @param {Bridge} bridge */
function settingsImports(bridge) {
  const { settings, isThread, node, view } = bridge.host;
  /** @type {Record<number, () => number | boolean>} */
  const options = {
    [C.EMHEAP_OPTION_ENABLED]: () => bridge.enabled,
    [C.EMHEAP_OPTION_VERIFY]: () => settings.stacks === "verify",
    [C.EMHEAP_OPTION_BUDGET]: () => bridge.tableMemory().budget,
    [C.EMHEAP_OPTION_RESERVE]: () => bridge.tableMemory().reserve,
    [C.EMHEAP_OPTION_CALLERS]: () => CALLERS[bridge.callers],
    [C.EMHEAP_OPTION_SAMPLE]: () => settings.sample,
    [C.EMHEAP_OPTION_SIDE_MODULES]: () => settings.hasSideModules,
    [C.EMHEAP_OPTION_SBRK_ABORTS]: () => settings.sbrkAborts,
    [C.EMHEAP_OPTION_CAN_WAIT]: () => !!node || (isThread && "WorkerGlobalScope" in globalThis),
    // Not Math.random, which an app may have seeded. Node is slow to load crypto.
    [C.EMHEAP_OPTION_SEED]: () =>
      (node ? process.hrtime()[1] : globalThis.crypto?.getRandomValues(new Uint32Array(1))[0]) ??
      Date.now() % 2 ** 32,
    [C.EMHEAP_OPTION_WORKER_TAG]: () => bridge.workerTag,
    [C.EMHEAP_OPTION_CAN_WALK_HEAP]: () => bridge.canWalkHeap,
  };
  /** @satisfies {Partial<Imports>} */
  const imports = {
    option: (option) => Number(options[option]()),
    settings: (to, capacity) => {
      const { build, stacks, callers, interval, memory } = settings;
      const json = JSON.stringify({ ...build, stacks, callers, interval, budget: memory.budget });
      return encodeText(view(to, capacity), json);
    },
    now: () =>
      typeof performance === "undefined" ? Date.now() : performance.timeOrigin + performance.now(),
  };
  return imports;
}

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
 * The imports that may run code of the app's, such as a listener, which may then call into wasm.
 * @param {Bridge} bridge
 */
function reentrantImports(bridge) {
  const { host, commands } = bridge;
  /** @satisfies {Partial<Imports>} */
  const imports = {
    started: () => bridge.start(),
    allocation_failed: () => bridge.outOfMemory.report(false),
    stack_overflowed: () => Boolean(warnOnError(() => bridge.stackOverflow.report())),
    memory_grew: (previousBytes, memoryBytes) => {
      if (!host.node) showInPerformancePanel("memory grew", "Memory", memoryBytes, false);
      bridge.toMainThread({ event: { type: "grow", previousBytes, memoryBytes } });
    },
    limit_passed: (limitBytes, liveBytes) =>
      bridge.toMainThread({ event: { type: "limit", limitBytes, liveBytes } }),
    stopped: (cause) => warn(`${cause} ${STOPPED}`),
    warn: (message) => warn(printable(message)),
    warn_lines: warn,
    lock_stalled: () => host.isThread && bridge.toMainThread({ lockStalled: true }),

    argument: (to, capacity) => encodeText(host.view(to, capacity), commands.argument()),
    number_argument: () => Number(commands.argument()),
    output: (bytes, size) => commands.takeOutput(host.view(bytes, size)),
    write: (path) => {
      try {
        bridge.save(path);
        return C.EMHEAP_OK;
      } catch (error) {
        warn(`emheap_write: ${printable(messageOf(error))}`);
        return error instanceof CommandError ? error.status : C.EMHEAP_WRITE_FAILED;
      }
    },

    ...recordingImports(bridge),
    ...gaugeImports(host, bridge.gauges),
    ...heapScanImports(host),
  };
  return imports;
}

/**
 * @param {Bridge} bridge
 * @returns {Imports}
 */
export function importsOf(bridge) {
  let running = 0;
  /** @param {(...values: never[]) => unknown} call */
  const counted =
    (call) =>
    (/** @type {never[]} */ ...values) => {
      running++;
      try {
        return call(...values);
      } finally {
        running--;
      }
    };
  const reentrant = reentrantImports(bridge);
  for (const [name, call] of Object.entries(reentrant)) Reflect.set(reentrant, name, counted(call));
  return {
    get_top: () => 0,
    set_top: () => {},
    set_limit: () => {},
    is_called_by_profiler: () => running > 0,
    ...reentrant,
    ...settingsImports(bridge),
    ...engineStackImports(bridge.host, bridge.scripts),
  };
}
