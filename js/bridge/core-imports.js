// Implements the calls from C to JavaScript that every build makes. src/runtime/host/imports.h defines
// and describes them; here they lack its `emheap_js_` prefix.
import * as C from "../../dist/definitions.js";
import { encodeText } from "./bytes.js";
import { CALLERS, CommandError, STOPPED } from "./commands.js";
import { messageOf, warn } from "./console.js";
import { printable } from "./printable.js";

/**
 * @typedef {import("./core-bridge.js").CoreBridge & {save(path: string): void}} Bridge
 * @typedef {import("../../dist/definitions.js").Imports} Imports
 */

/** @param {Bridge} bridge */
function settingsImports(bridge) {
  const { settings, isThread, node } = bridge.host;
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
    now: () =>
      typeof performance === "undefined" ? Date.now() : performance.timeOrigin + performance.now(),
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
    memory_grew: (previousBytes, memoryBytes) =>
      bridge.toMainThread({ event: { type: "grow", previousBytes, memoryBytes } }),
    limit_passed: (limitBytes, liveBytes) =>
      bridge.toMainThread({ event: { type: "limit", limitBytes, liveBytes } }),
    stopped: (cause) => warn(`${cause} ${STOPPED}`),
    warn: (message) => warn(printable(message)),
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
  };
  return imports;
}

/**
 * @template {Partial<Imports>} More
 * @param {Bridge} bridge
 * @param {More} more further imports that may run code of the app's
 */
export function coreImportsOf(bridge, more) {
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
  const reentrant = { ...reentrantImports(bridge), ...more };
  for (const [name, call] of Object.entries(reentrant)) Reflect.set(reentrant, name, counted(call));
  return {
    get_top: () => 0,
    set_top: () => {},
    set_limit: () => {},
    is_called_by_profiler: () => running > 0,
    ...reentrant,
    ...settingsImports(bridge),
  };
}
