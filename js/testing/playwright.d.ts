// The types of "emheap/playwright", which needs Playwright 1.48 or later.
import type { Page, TestInfo } from "@playwright/test";

export interface LeakOptions {
  /** How many times to do the action after the warm-up. 10 by default, and at least 2. */
  cycles?: number;
  /** How many times to do the action first, for caches to fill. 1 by default. */
  warmup?: number;
  /** Most bytes a cycle, as a number or such as "2KB". 0 by default. */
  maxGrowth?: number | string;
  /** The path of a file of `leak:` lines, or the lines themselves. */
  suppressions?: string | string[];
  /** Where to attach the recording. By default, the test that is running. */
  testInfo?: TestInfo;
}

export interface LeakResult {
  bytesPerCycle: number;
  warnings: string[];
}

/** Repeats `action`, attaches the recording to the test, and throws if a stack grows. */
export function expectNoLeak(
  page: Page,
  action: (cycle: number) => unknown,
  options?: LeakOptions,
): Promise<LeakResult>;
