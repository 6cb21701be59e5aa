// The public API of one instance under features=all, and the handle that `emheap run` and the Playwright helper use.

import { collectCounters, collectCpu } from "./collect.js";
import { hint, inform, warnOnError } from "./console.js";
import { coreApiOf } from "./core-api.js";
import { readCounters } from "./counters.js";
import { holdUntilExit } from "./exit-file.js";
import { DEFAULT_FORMAT, snapshotName } from "./save.js";

/**
 * @param {import("./bridge.js").Bridge} bridge
 * @returns {import("../api.js").Emheap}
 */
export function apiOf(bridge) {
  const { host, commands } = bridge;
  /** @type {(format: string | undefined, byHotkey: boolean) => string} */
  const download = (format, byHotkey) => {
    const extension = commands.extensionOf(format ?? DEFAULT_FORMAT);
    let name = snapshotName(extension);
    // The name has the time, and two instances may save within one millisecond.
    const stem = name.slice(0, -extension.length);
    for (let i = 2; host.node?.fs.existsSync(name); i++) name = `${stem}-${i}${extension}`;
    const inWorker = !host.node && typeof document === "undefined";
    // Scripts written for Uno's profiler read a JSON file as soon as the call returns, and a worker
    // may close then.
    bridge.save(name, byHotkey || (format === "recording" && !inWorker));
    const done = inWorker
      ? `Sent ${name} to the page, which must import "emheap/page".`
      : `Saved ${name}`;
    if (host.settings.banner) (inWorker ? inform : hint)(done);
    return name;
  };
  /** @type {import("../api.js").Emheap} */
  const api = {
    ...coreApiOf(bridge, DEFAULT_FORMAT),
    downloadSnapshot: (format) => download(format, false),
    collectPerfCounters: (options = {}) => collectCounters(() => readCounters(bridge), options),
    collectCpuSamples: (options = {}) => collectCpu(options),
  };
  /** @type {import("./types.js").Control} */
  const control = {
    module: host.module,
    isStarted: () => bridge.started,
    exitStatus: host.exitStatus,
    tap: (sink) => bridge.recording.subscribe(sink),
    setInterval: (milliseconds) => bridge.setInterval(milliseconds),
    deferExitMark: () => {
      bridge.defersExitMark = true;
    },
    maker: bridge.maker,
    hasAborted: () => bridge.hasAborted,
    setHeld: (isHeld) => holdUntilExit(bridge, isHeld),
    finish: (withGraph) => warnOnError(() => bridge.finish(withGraph)),
    onHotkey: (format) => download(format, true),
  };
  return Object.defineProperty(api, Symbol.for("emheap.control"), { value: control });
}
