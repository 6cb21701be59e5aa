// The calls of the public API that are the same in every build.
import {
  EMHEAP_COMMAND_SET_CALLERS,
  EMHEAP_COMMAND_SET_LABELS,
  EMHEAP_COMMAND_SET_LIMIT,
  EMHEAP_COMMAND_START,
} from "../../dist/definitions.js";
import { CALLERS } from "./commands.js";
import { readCounters } from "./counters.js";
import { changeLabels } from "./labels.js";
import { RECORDING_START } from "./mark-labels.js";
import { upload, uploadEvery } from "./upload.js";

/**
 * @param {import("./core-bridge.js").CoreBridge} bridge
 * @param {import("../api.js").Format} defaultFormat
 * @returns {Omit<import("../api.js").Emheap, "downloadSnapshot" | "collectPerfCounters" | "collectCpuSamples">}
 */
export function coreApiOf(bridge, defaultFormat) {
  const { host, commands } = bridge;
  return {
    exportSnapshot: (format) => commands.exportBytes(format ?? defaultFormat),
    getSnapshotJson: () => JSON.stringify(readCounters(bridge)),
    mark: (label, options) => {
      if (typeof label !== "string") throw new TypeError('mark() takes a label, such as "cycle".');
      if (!commands.isUnsafe) commands.mark(label, options?.heapGraph);
    },
    collectHeapDump: async () => commands.exportBytes("heapsnapshot"),
    upload: (url, format = defaultFormat, options) =>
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
        bridge.markIfRecording(RECORDING_START);
    },
    setCallers: (mode) => {
      if (!Object.hasOwn(CALLERS, mode))
        throw new RangeError(`setCallers() takes one of "${Object.keys(CALLERS).join('", "')}".`);
      bridge.callers = mode;
      if (bridge.started || host.isThread)
        commands.numbers(EMHEAP_COMMAND_SET_CALLERS, String(CALLERS[mode]));
    },
  };
}
