// The types of "emheap/playwright", which needs Playwright 1.48 or later.
import type { Page, TestInfo } from "@playwright/test";
import type { CycleOptions, LeakResult } from "./test.cjs";

export type { LeakResult };

export interface LeakOptions extends CycleOptions {
  /** Where to attach the recording. By default, the test that is running. */
  testInfo?: TestInfo;
}

/** Repeats `action`, attaches the recording to the test, and throws if a stack grows. */
export function expectNoLeak(
  page: Page,
  action: (cycle: number) => unknown,
  options?: LeakOptions,
): Promise<LeakResult>;
