// The counters of getSnapshotJson(), which are the fields of emheap_stats in include/emheap.h.
import { EMHEAP_STATS_FIELDS } from "../../dist/definitions.js";

/**
 * A counter's key is its field's name in camel case, except for these.
 * @type {Partial<Record<(typeof EMHEAP_STATS_FIELDS)[number], keyof import("../api.js").Counters>>}
 */
const IRREGULAR_KEYS = {
  total_blocks: "totalTimesMallocCalled",
  freed_blocks: "totalTimesFreeCalled",
  realloc_calls: "totalTimesReallocCalled",
  allocation_sites: "allocationSiteCount",
  heap_bytes: "totalMemoryUsedByHeap",
  free_bytes: "freeMemory",
  static_bytes: "totalStaticMemory",
  stack_watermark: "stackTopWatermark",
  profiler_bytes: "profilerMemory",
};

/**
 * @param {number[]} values in the order of the struct's fields; any that are missing count as 0
 * @returns {Record<string, number>}
 */
export function nameCounters(values) {
  return Object.fromEntries(
    EMHEAP_STATS_FIELDS.map((field, i) => [
      IRREGULAR_KEYS[field] ?? field.replace(/_(.)/g, (_, letter) => letter.toUpperCase()),
      values[i] ?? 0,
    ]),
  );
}

/** @param {import("./core-bridge.js").CoreBridge} bridge */
export function readCounters({ commands, started, host }) {
  const numbers = nameCounters(commands.stats());
  return {
    ...numbers,
    totalMemoryAllocated: numbers.liveBytes,
    pagePreRunIsFinished: started || host.isThread,
    stacks: commands.identity().stacks,
  };
}
