// The public API of one instance, and the handle that `emheap run` and the Playwright helper use.

import {
  EMHEAP_COMMAND_SET_CALLERS,
  EMHEAP_COMMAND_SET_LABELS,
  EMHEAP_COMMAND_SET_LIMIT,
  EMHEAP_COMMAND_START,
} from "../../dist/definitions.js";
import { collectCounters, collectCpu } from "./collect.js";
import { CALLERS } from "./commands.js";
import { hint, inform, warnOnError } from "./console.js";
import { readCounters } from "./counters.js";
import { holdUntilExit } from "./exit-file.js";
import { changeLabels } from "./labels.js";
import { RECORDING_START } from "./mark-labels.js";
import { DEFAULT_FORMAT, snapshotName } from "./save.js";
import { upload, uploadEvery } from "./upload.js";

/**
 * @param {import("./bridge.js").Bridge} bridge
 * @returns {import("../api.js").Emheap}
 */
export function apiOf(bridge) {
  const { host, commands } = bridge;
  const counters = () => readCounters(commands, bridge.started || host.isThread);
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
    downloadSnapshot: (format) => download(format, false),
    exportSnapshot: (format) => commands.exportBytes(format ?? DEFAULT_FORMAT),
    getSnapshotJson: () => JSON.stringify(counters()),
    mark: (label, options) => {
      if (typeof label !== "string") throw new TypeError('mark() takes a label, such as "cycle".');
      if (!commands.isUnsafe) commands.mark(label, options?.heapGraph);
    },
    collectHeapDump: async () => commands.exportBytes("heapsnapshot"),
    collectPerfCounters: (options = {}) => collectCounters(counters, options),
    collectCpuSamples: (options = {}) => collectCpu(options),
    upload: (url, format = DEFAULT_FORMAT, options) =>
      upload(commands, url, format, { headers: options?.headers }),
    uploadEvery: (url, options) => uploadEvery(new WeakRef(bridge), url, options ?? {}),
    setLabels: (labels) => {
      bridge.labels = changeLabels(bridge.labels, labels);
      if (bridge.started) commands.numbers(EMHEAP_COMMAND_SET_LABELS, bridge.labels);
    },
    on: (type, listener) => bridge.events.on(type, listener),
    setLimit: (bytes) => {
      if (!(typeof bytes === "number" && bytes >= 0)) {
        throw new RangeError("setLimit() takes a number of bytes, or 0 for no limit.");
      }
      bridge.limit = Math.min(bytes, 2 ** 40);
      if (bridge.started || host.isThread) commands.run(EMHEAP_COMMAND_SET_LIMIT, bridge.limit);
    },
    start: () => {
      bridge.enabled = true;
      if ((bridge.started || host.isThread) && commands.numbers(EMHEAP_COMMAND_START)[0])
        commands.mark(RECORDING_START);
    },
    setCallers: (mode) => {
      if (!Object.hasOwn(CALLERS, mode))
        throw new RangeError(`setCallers() takes one of "${Object.keys(CALLERS).join('", "')}".`);
      bridge.callers = mode;
      if (bridge.started || host.isThread)
        commands.numbers(EMHEAP_COMMAND_SET_CALLERS, String(CALLERS[mode]));
    },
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
