// The types of the API at `Module.emheap`: import type { Emheap } from "emheap";
//
// A link with --emit-tsd copies this file into its own, so it may import nothing but the formats.

/** The name of an export format, such as "speedscope". */
export type Format = import("../dist/formats.js").Format;

/** `Uint8Array<ArrayBuffer>`, in words that TypeScript before 5.7 understands too. */
export type Bytes = ReturnType<Uint8Array["slice"]>;

/** The values of the link option `callers`. */
export type Callers = "all" | "auto" | "sampled" | "none";

export interface Emheap {
  /** A download in a page, or a file in Node's working folder. Returns its name. */
  downloadSnapshot(format?: Format): string;
  exportSnapshot(format?: Format): Bytes;
  /** JSON for a {@link Counters}. */
  getSnapshotJson(): string;
  /** Adds a labelled snapshot to the recording. The label "cycle" ends one repetition. */
  mark(label: string, options?: { heapGraph?: boolean }): void;
  /** The bytes of a .heapsnapshot, for Chrome DevTools. Rejects under sample=. */
  collectHeapDump(): Promise<Uint8Array>;
  /** The counters, ten times a second: JSON for an array of {@link CounterSample}, or CSV. */
  collectPerfCounters(options?: {
    durationSeconds?: number;
    format?: "json" | "csv";
  }): Promise<string>;
  /** The bytes of a .cpuprofile. Rejects where the engine offers no profiler. */
  collectCpuSamples(options?: { durationSeconds?: number }): Promise<Uint8Array>;
  /** POSTs the export. Rejects unless the status is 2xx. */
  upload(url: string | URL, format?: Format, options?: UploadOptions): Promise<Response>;
  /** Uploads on a timer, and when the page is hidden. Returns a function that stops it. */
  uploadEvery(url: string | URL, options?: UploadEveryOptions): () => void;
  /** Labels this instance's recordings and pprof files. Other labels stay, and null removes one. */
  setLabels(labels: Record<string, string | number | boolean | null | undefined>): void;
  /** Returns a function that removes the listener. */
  on<Type extends keyof Events>(type: Type, listener: (event: Events[Type]) => unknown): () => void;
  /** "limit" fires once, when the live bytes pass this. 0 is no limit. */
  setLimit(bytes: number): void;
  /** Begins recording in a build with `enabled=false`. Otherwise does nothing. */
  start(): void;
  /** Changes at which calls into wasm the JavaScript callers are captured. */
  setCallers(mode: Callers): void;
}

export interface UploadOptions {
  headers?: Record<string, string>;
}

export interface UploadEveryOptions extends UploadOptions {
  /** 60 by default. */
  seconds?: number;
  /** "pprof" by default. */
  format?: Format;
}

export interface Events {
  "out-of-memory": FailureReport & {
    type: "out-of-memory";
    /** Declines the download at an abort. So does returning false. */
    preventDefault(): void;
  };
  grow: { type: "grow"; previousBytes: number; memoryBytes: number };
  limit: { type: "limit"; limitBytes: number; liveBytes: number };
}

export interface FailureReport {
  requestedBytes: number;
  freeBytes: number;
  largestFreeBlock: number;
  memoryBytes: number;
  liveBytes: number;
  /** Leaf first. */
  stack: string[];
  topHolders: { bytes: number; blocks: number; stack: string[] }[];
  aborting: boolean;
}

export interface Counters {
  liveBytes: number;
  liveBlocks: number;
  peakBytes: number;
  totalBytes: number;
  temporaryBlocks: number;
  memoryBytes: number;
  totalMemoryAllocated: number;
  totalMemoryUsedByHeap: number;
  freeMemory: number;
  totalStaticMemory: number;
  sbrkValue: number;
  totalTimesMallocCalled: number;
  totalTimesFreeCalled: number;
  totalTimesReallocCalled: number;
  stackBase: number;
  stackMax: number;
  stackTop: number;
  stackTopWatermark: number;
  stackPeakBytes: number;
  otherStackBytes: number;
  otherStackPeakBytes: number;
  allocationSiteCount: number;
  stackMismatches: number;
  untrackedBlocks: number;
  untrackedBytes: number;
  profilerMemory: number;
  misuses: number;
  sampleBytes: number;
  pagePreRunIsFinished: boolean;
  stacks: "stamped" | "engine" | "verify";
}

export interface CounterSample extends Counters {
  /** Since the call. */
  timeMs: number;
}
