export interface Frame {
  name: string;
  kind: "wasm" | "library" | "allocator" | "script" | "marker" | "thread" | "heap";
  file?: string;
  line?: number;
  column?: number;
}

export interface Snapshot {
  number: number;
  /** Undefined for an automatic one. */
  label?: string;
  timeMs: number;
  highestBytes: number;
  hasGraph: boolean;
  counters: Record<string, number>;
}

export interface Filter {
  focus?: RegExp;
  ignore?: RegExp;
  suppressions?: RegExp[];
  heap?: string;
  /** Whether no `heap` means every heap, and not malloc's. */
  allHeaps?: boolean;
  thread?: string;
}

export interface Finding {
  /** In the order of METRICS. */
  metrics: number[];
  rises: number;
  /** Leaf first. */
  frames: Frame[];
}

export interface Side {
  count: number;
  sum: number;
  stacks: Finding[];
}

export interface Findings {
  totals: number[];
  gains: Side;
  losses: Side;
}

export interface GuiltyStack {
  /** For growth, a cycle's. */
  bytes: number;
  bytesPerCycle?: number;
  blocksPerCycle?: number;
  /** In how many cycles it grew. */
  grewIn?: number;
  frames: Frame[];
}

export interface Check {
  name: string;
  passed: boolean;
  message: string;
  value: number;
  limit: number;
  /** How many cycles were judged. */
  cycles?: number;
  suppressed: number;
  stackCount: number;
  stacks: GuiltyStack[];
  /** For a check on what is outside malloc: all that grew. */
  growing?: { name: string; perCycle: number; grewIn: number }[];
}

export interface Verdict {
  passed: boolean;
  checks: Check[];
  warnings: string[];
}

/** Something that is counted outside malloc. */
export interface Gauge {
  kind: string;
  name: string;
  /** Its name in words. */
  title: string;
  unit: "bytes" | "count";
  value: number;
  /** Over the cycles that were asked about. */
  perCycle: number;
  grewIn: number;
}

/** One step on the path from a root to a block, or how many were left out. */
export interface PathStep {
  name?: string;
  retainedBytes?: number;
  address?: number;
  size?: number;
  /** Of the pointer to it, in the step before. */
  offset?: number;
  skipped?: number;
}
