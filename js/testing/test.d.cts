// The types of "emheap/test". They are in a CommonJS file, which both kinds of module can import.

/** The options that "emheap/playwright" has too. */
export interface CycleOptions {
  /** How many times to do the action after the warm-up. 10 by default, and at least 2. */
  cycles?: number;
  /** How many times to do the action first, for caches to fill. 1 by default. */
  warmup?: number;
  /** Most bytes a cycle, as a number or such as "2KB". 0 by default. */
  maxGrowth?: number | string;
  /** The path of a file of `leak:` lines, or the lines themselves. */
  suppressions?: string | string[];
  /** Patterns, as in a suppression, of code that is not yours. A finding points past it. */
  library?: string | string[];
}

export interface LeakOptions extends CycleOptions {
  /** The Emscripten module to judge, or a promise of it. By default, every instance in the process. */
  module?: object;
  /** The folder for the recording of a failure. "emheap-recordings" by default. */
  outputDir?: string;
}

export interface LeakResult {
  bytesPerCycle: number;
  warnings: string[];
}

/** Repeats `action`. If a stack grows, saves the recording and throws an AssertionError. */
export function expectNoLeak(
  action: (cycle: number) => unknown,
  options?: LeakOptions,
): Promise<LeakResult>;
