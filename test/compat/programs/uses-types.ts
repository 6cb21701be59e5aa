// A user's TypeScript. It is only type-checked.
import type { Page, TestInfo } from "@playwright/test";
import type { CounterSample, Counters, Emheap, Events, FailureReport, Format } from "emheap";
import { expectNoLeak, type LeakOptions, type LeakResult } from "emheap/playwright";

export const formats: Format[] = [
  "speedscope",
  "perfview",
  "pprof",
  "collapsed",
  "perfetto",
  "heapsnapshot",
  "recording",
];

export async function useCalls(emheap: Emheap) {
  emheap.mark("cycle");
  emheap.mark("opened", { heapGraph: true });
  emheap.setLimit(1000);
  // @ts-expect-error The types must be real, and not `any`.
  emheap.setLimit({});
  const texts: string[] = [
    emheap.downloadSnapshot(),
    emheap.downloadSnapshot("pprof"),
    emheap.getSnapshotJson(),
    await emheap.collectPerfCounters(),
    await emheap.collectPerfCounters({ durationSeconds: 1, format: "json" }),
    await emheap.collectPerfCounters({ format: "csv" }),
  ];
  const bytes: Uint8Array[] = [
    emheap.exportSnapshot(),
    await emheap.collectHeapDump(),
    await emheap.collectCpuSamples(),
    await emheap.collectCpuSamples({ durationSeconds: 1 }),
  ];
  const responses: Response[] = [
    await emheap.upload("/profiles"),
    await emheap.upload(new URL("/profiles", location.href), "recording"),
    await fetch("/crashes", { method: "POST", body: emheap.exportSnapshot("pprof") }),
  ];
  return [texts, bytes, responses];
}

export function useEvents(emheap: Emheap, numbers: number[], stacks: string[][]): (() => void)[] {
  const onGrow = (event: Events["grow"]) => numbers.push(event.previousBytes, event.memoryBytes);
  return [
    emheap.on("grow", onGrow),
    emheap.on("limit", (event) => numbers.push(event.limitBytes, event.liveBytes)),
    emheap.on("out-of-memory", (event) => {
      const report: FailureReport = event;
      const [{ bytes, blocks, stack }] = report.topHolders;
      numbers.push(report.requestedBytes, report.freeBytes, report.largestFreeBlock);
      numbers.push(report.liveBytes, report.memoryBytes, bytes, blocks);
      stacks.push(report.stack, stack, [event.type]);
      if (report.aborting) event.preventDefault();
      return false;
    }),
  ];
}

export function useCounters(sample: CounterSample): [number[], boolean, string] {
  const c: Counters = sample;
  const numbers = [
    ...[sample.timeMs, c.liveBytes, c.liveBlocks, c.peakBytes, c.totalBytes, c.temporaryBlocks],
    ...[c.memoryBytes, c.totalMemoryAllocated, c.totalMemoryUsedByHeap, c.freeMemory],
    ...[c.totalStaticMemory, c.sbrkValue, c.totalTimesMallocCalled, c.totalTimesFreeCalled],
    ...[c.totalTimesReallocCalled, c.stackBase, c.stackMax, c.stackTop, c.stackTopWatermark],
    ...[c.allocationSiteCount, c.stackMismatches, c.untrackedBlocks, c.untrackedBytes],
    ...[c.profilerMemory, c.misuses, c.sampleBytes],
  ];
  return [numbers, c.pagePreRunIsFinished, c.stacks];
}

export async function usePlaywright(page: Page, testInfo: TestInfo): Promise<[number, string[]]> {
  const options: LeakOptions = { cycles: 5, warmup: 2, maxGrowth: "2KB", suppressions: "a.txt" };
  await expectNoLeak(page, () => {});
  await expectNoLeak(page, () => {}, { maxGrowth: 0, suppressions: ["leak:a"], testInfo });
  const result: LeakResult = await expectNoLeak(page, async (cycle: number) => cycle, options);
  return [result.bytesPerCycle, result.warnings];
}
