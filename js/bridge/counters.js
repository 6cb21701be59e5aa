// In the order of emheap_stats.
export const COUNTER_KEYS = [
  "liveBytes",
  "liveBlocks",
  "peakBytes",
  "totalBytes",
  "totalTimesMallocCalled",
  "totalTimesFreeCalled",
  "temporaryBlocks",
  "totalTimesReallocCalled",
  "allocationSiteCount",
  "memoryBytes",
  "totalMemoryUsedByHeap",
  "freeMemory",
  "totalStaticMemory",
  "sbrkValue",
  "stackBase",
  "stackMax",
  "stackTop",
  "stackTopWatermark",
  "stackMismatches",
  "untrackedBlocks",
  "untrackedBytes",
  "profilerMemory",
  "misuses",
  "sampleBytes",
];

/**
 * @param {import("./commands.js").Commands} commands
 * @param {boolean} started
 */
export function readCounters(commands, started) {
  const values = commands.stats();
  const numbers = Object.fromEntries(COUNTER_KEYS.map((key, i) => [key, values[i] ?? 0]));
  return {
    ...numbers,
    totalMemoryAllocated: numbers.liveBytes,
    pagePreRunIsFinished: started,
    stacks: commands.identity().stacks,
  };
}
