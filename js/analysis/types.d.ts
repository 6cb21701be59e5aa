export interface Frame {
  name: string;
  kind: "wasm" | "allocator" | "script" | "marker" | "thread" | "heap";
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
}

export interface Verdict {
  passed: boolean;
  checks: Check[];
  warnings: string[];
}
