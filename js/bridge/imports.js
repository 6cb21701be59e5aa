// The imports of src/track/js.h, without their prefix.
import { CommandError, Status } from "./commands.js";
import { messageOf, warn } from "./console.js";
import { EngineStack } from "./engine.js";
import { encodeText } from "./memory.js";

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
    // Not Math.random, which an app may have seeded.
    () => globalThis.crypto?.getRandomValues(new Uint32Array(1))[0] ?? Date.now() % 2 ** 32,
  ];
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
    aborting: () => (bridge.started || host.isThread ? outOfMemory.report(true) : undefined),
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
  return Object.assign(numeric, { warn, write });
}
