// The types that the analysis's modules share. `check --json` prints a Verdict as it stands, and the
// commands print Frames and PathSteps, so the keys of those are public.
import type {
  EMHEAP_CHECK_NAMES,
  EMHEAP_DISPLAY_KIND_NAMES,
  EMHEAP_QUESTION_NAMES,
} from "../../dist/definitions.js";
import type { GaugeKind } from "../bridge/gauges.js";

export type Question = (typeof EMHEAP_QUESTION_NAMES)[number];

/** A question for the analyzer. src/query/protocol.h describes the members. */
export interface Request {
  ask: Question;
  [member: string]: unknown;
}

export interface SymbolFile {
  name: string;
  read(): Uint8Array;
}

export interface Frame {
  name: string;
  kind: (typeof EMHEAP_DISPLAY_KIND_NAMES)[number];
  file?: string;
  line?: number;
  column?: number;
}

export interface Snapshot {
  /** Counts from 1. */
  number: number;
  /** A mark's label. An automatic snapshot has none. */
  label?: string;
  timeMs: number;
  /** The most bytes that were live since the snapshot before. */
  highestBytes: number;
  hasGraph: boolean;
  /** Under the keys of getSnapshotJson(). */
  counters: Record<string, number>;
}

/** `pattern` is as the user wrote it, after "leak:". */
export type Suppression = RegExp & { pattern: string };

/** Which stacks to look at. patterns.js says how a pattern matches a frame. */
export interface Filter {
  /** Keeps only the stacks that have a matching frame. */
  focus?: RegExp;
  /** Drops the stacks that have a matching frame. */
  ignore?: RegExp;
  /** Like `ignore`, but a check reports how much these hid. */
  suppressions?: Suppression[];
  /** Selects nothing. Whoever opens a file gives these to its addLibraries(). */
  library?: Suppression[];
  heap?: string;
  /** Whether no `heap` means every heap, and not malloc's. */
  allHeaps?: boolean;
  thread?: string;
}

export interface RankedStack {
  /** Indexed by emheap_metric, or for the question "effect" by emheap_heap_effect. */
  metrics: number[];
  /** Leaf first. */
  frames: Frame[];
  /** For a request with a "by". Then `frames` has the one line or function, or none for a class. */
  stackCount?: number;
  class?: string;
}

/** The stacks that moved in one direction. */
export interface RankingSide {
  /** `count` and `sum` cover them all, even where the request's limit shortens `stacks`. */
  count: number;
  sum: number;
  stacks: RankedStack[];
}

export interface Ranking {
  /** Of every selected stack, indexed like a RankedStack's metrics. */
  totals: number[];
  gains: RankingSide;
  losses: RankingSide;
  /** For a request "withFindings". */
  findings?: import("./findings.js").RawFindings;
}

/** A stack that counts against a failed check. */
export interface CheckStack {
  /** In the growth check, the bytes of one cycle. */
  bytes: number;
  bytesPerCycle?: number;
  blocksPerCycle?: number;
  /** In how many cycles the stack grew. */
  grewIn?: number;
  /** Its growth is slowing or has seldom happened, so more cycles might clear it. */
  mayBeFilling?: boolean;
  /** In the check of unreachable blocks. */
  blocks?: number;
  frames: Frame[];
}

/** One leak: the line to look at, and the stacks that are folded into it. */
export interface Finding {
  frame: Frame;
  /** The line that allocates, where `frame` is a caller that is taken to get the block from it. */
  via?: Frame;
  /** Of the embind objects that the line makes, and that were never deleted. */
  class?: string;
  /** In a check of growth these three are for one cycle, and are repeated under the next names. */
  objects?: number;
  bytes: number;
  blocks: number;
  objectsPerCycle?: number;
  bytesPerCycle?: number;
  blocksPerCycle?: number;
  /** The lines of a suppression file that hide this finding. */
  suppressions: string[];
  stackCount: number;
  /** The largest few. */
  stacks: CheckStack[];
}

/** The frees of pointers that were no live blocks, with the same stacks. */
export interface BadFree {
  count: number;
  frames: Frame[];
  /** These two are null unless it is known to be a double free. */
  firstFreeFrames: Frame[] | null;
  allocationFrames: Frame[] | null;
}

export interface Check {
  /** Says which check this is. Code goes by the name, and never by the message. */
  name: Exclude<(typeof EMHEAP_CHECK_NAMES)[number], "gauges"> | `growth-${string}`;
  passed: boolean;
  message: string;
  value: number;
  limit: number;
  /** Only the checks of growth have this: how many cycles were judged. */
  cycles?: number;
  /**
   * Only for a recording that was judged over time: how long. Then `cycles` counts spans of that time,
   * and each figure "a cycle" is one for a second.
   */
  seconds?: number;
  /** Only the check "growth" has these: the bytes a cycle that a leak could take unseen, and a remark. */
  couldHide?: number;
  note?: string;
  /** How much more `value` would be without the suppressions. */
  suppressed: number;
  /** Largest first. `findings` may list only the first few. */
  findingCount: number;
  findings: Finding[];
  /** How many stacks count against the check. `stacks` may list only the first few. */
  stackCount: number;
  stacks: CheckStack[];
  /** Only the checks of gauges have this: each gauge that grew. */
  growing?: { name: string; perCycle: number; grewIn: number }[];
  /** Only the check "bad-frees" has this. */
  badFrees?: BadFree[];
}

/** What waited for a finalizer until garbage collection was forced. */
export interface Garbage {
  /** The most that one collection freed. */
  mostBytes: number;
  /** Each forced collection: the number of the snapshot before it, and how much it freed. */
  collections: { snapshot: number; bytes: number }[];
  stackCount: number;
  /** Largest first, each with the most that one collection freed of it. */
  stacks: { bytes: number; blocks: number; frames: Frame[] }[];
}

export interface Verdict {
  passed: boolean;
  checks: Check[];
  /** Whether or not a check has failed on them. */
  badFrees: BadFree[];
  warnings: string[];
  /** The lines of the suppressions that matched nothing. */
  unusedSuppressions: string[];
}

/** Something that is counted outside malloc. */
export interface Gauge {
  kind: GaugeKind;
  /** Tells the gauges of one kind apart: a path, or a class's name. May be empty. */
  name: string;
  /** The kind and the name in words. */
  title: string;
  unit: "bytes" | "count";
  value: number;
}

/** One step on the path from a root to a block. A step with `skipped` stands for that many. */
export interface PathStep {
  name?: string;
  retainedBytes?: number;
  /** A block has an address and a size, and a root has neither. */
  address?: number;
  size?: number;
  /** Where the pointer to this step lies in the step before. */
  offset?: number;
  skipped?: number;
}
