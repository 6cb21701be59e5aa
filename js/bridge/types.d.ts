export interface TableMemory {
  budget: number;
  reserve: number;
  /** How much of the budget comes out of the app's own memory. */
  borrowed: number;
}

/** The link options, and what the link flag worked out from them. */
export interface Settings {
  stacks: "stamped" | "engine" | "verify";
  callers: "all" | "sampled" | "none";
  sample: number;
  namespace: string;
  hotkey: boolean;
  banner: boolean;
  memory: TableMemory;
  /** For a memory that JS creates: its size, and what holds if the page has supplied another. */
  imported: { initial: number; otherwise: TableMemory } | null;
  hasThreads: boolean;
  hasSideModules: boolean;
  sbrkAborts: boolean;
  /** The functions in the app's own JS libraries, which stand among the runtime's. */
  libraryNames: string[];
}

/** What the bridge needs from one Emscripten runtime. library.js provides it. */
export interface Host {
  settings: Settings;
  /** Calls emheap_command. Undefined until the wasm is loaded. */
  command(which: number): number | undefined;
  /** A view of linear memory, good until it grows. */
  view(address: number, size: number): Uint8Array;
  memorySize(): number;
  /** Whether this is a pthread or a Wasm Worker. */
  isThread: boolean;
  /** Under Node only. */
  node?: { fs: typeof import("node:fs"); workers: typeof import("node:worker_threads") };
}

export interface Holder {
  bytes: number;
  blocks: number;
  /** Leaf first. */
  stack: string[];
}

export interface FailureReport {
  requestedBytes: number;
  freeBytes: number;
  largestFreeBlock: number;
  memoryBytes: number;
  liveBytes: number;
  stack: string[];
  topHolders: Holder[];
  aborting: boolean;
}

export interface OutOfMemoryEvent extends FailureReport {
  type: "out-of-memory";
  /** Declines the download at an abort. So does returning false. */
  preventDefault(): void;
}

export type Listener = (event: OutOfMemoryEvent) => unknown;

export interface Api {
  downloadSnapshot(format?: string): string;
  exportSnapshot(format?: string): Uint8Array;
  getSnapshotJson(): string;
  /** Returns a function that removes the listener. */
  on(type: "out-of-memory", listener: Listener): () => void;
}

export interface EngineFrame {
  isWasm: boolean;
  name: string;
  /** For code made by eval, the file that made it. */
  file: string;
  isEval: boolean;
  line: number;
  column: number;
  /** Of a wasm frame's call, in its file. 0 where the engine does not say. */
  offset: number;
  /** Of a wasm frame's function. -1 where the engine does not say. */
  index: number;
}

export interface SavedFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Takes the next piece of a result. The bytes are good only during the call. */
export type Sink = (bytes: Uint8Array) => void;
