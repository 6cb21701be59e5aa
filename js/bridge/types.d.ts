// The types that the files of the bridge share.

export interface TableMemory {
  budget: number;
  reserve: number;
  /** How much of the budget comes out of the app's own memory. */
  borrowed: number;
}

/** The link options, and what the link flag worked out from them. */
export interface Settings {
  stacks: "stamped" | "engine" | "verify";
  callers: import("../api.js").Callers;
  sample: number;
  interval: number;
  /** What a recording says about the link. */
  build: object;
  namespace: string;
  enabled: boolean;
  preset: "development" | "production";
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

/** What probes.js has found in the build. */
export interface Probes {
  files?: (visit: (path: string, bytes: number) => void) => void;
  /** Each kind's table, with null where an object was deleted. */
  webgl?: () => Record<string, object | undefined>;
  openal?: Probes["webgl"];
  /** Visits each open descriptor. An unlinked file's bytes come with the first of its own. */
  descriptors?: (visit: (path: string, unlinkedBytes: number) => void) => void;
  /** The slots of the function table that addFunction has taken. */
  table?: () => number;
  values?: () => number;
  /** The class of embind's objects by address: the plain ones, and the smart pointers. */
  handles?: () => Map<number, string>[];
  /** The other way round: the probes give the bridge each worker that Emscripten creates. */
  watch?: (worker: Worker) => void;
}

/** What the bridge needs from one Emscripten runtime. library.js provides it. */
export interface Host {
  settings: Settings;
  module: object;
  probes: Probes;
  /** Only for a module that was attached as it loaded, whose host is in js/attach. */
  attached?: { stack: import("./engine-stack.js").EngineStack; maker: string; name: string };
  /** Calls emheap_command. Undefined until the wasm is loaded. */
  command(which: number): number | undefined;
  /** A view of linear memory, good until it grows. */
  view(address: number, size: number): Uint8Array;
  memorySize(): number;
  /** Returns a function that puts the C stack pointer back to where it is now. */
  saveStackPointer(): () => void;
  exitStatus(): number | undefined;
  /** Whether this is a pthread or a Wasm Worker. */
  isThread: boolean;
  /** Under Node only. `workers` is a function because loading them takes several milliseconds. */
  node?: { fs: typeof import("node:fs"); workers: () => typeof import("node:worker_threads") };
}

/** An `outline` is a stack for a message; src/export/failure_report.h says how it differs. */
export interface FailureFacts
  extends Omit<import("../api.js").FailureReport, "aborting" | "topHolders"> {
  outline: string[];
  topHolders: (import("../api.js").FailureReport["topHolders"][0] & { outline: string[] })[];
  /** Whether the failure has been reported before. */
  isRepeat: boolean;
}

/** See emheap_overflow_facts in src/export/failure_report.h. */
export interface OverflowFacts {
  stackBytes: number;
  neededBytes: number;
  isMain: boolean;
  overwrites: boolean;
  outline: string[];
}

export type AnyEvent = { type: string } & Record<string, unknown>;

/**
 * At the API's key Symbol.for("emheap.control"). The command line of one release drives apps linked
 * by another, so its shape must not change.
 */
export interface Control {
  module: object;
  isStarted(): boolean;
  exitStatus(): number | undefined;
  /** Gives `sink` the recording so far, and then each later record. */
  tap(sink: Sink): void;
  setInterval(milliseconds: number): void;
  /** Promises a call of `finish`, so that an exit or abort takes no mark. Release 0.1.0 lacks it. */
  deferExitMark?(): void;
  /** Names the line that made the instance. Release 0.1.0 lacks this and the next two. */
  maker?(): string;
  hasAborted?(): boolean;
  /** Under EMHEAP_OUT, an instance is kept alive until its file is written. False lets it go. */
  setHeld?(isHeld: boolean): void;
  /** Ends the recording, with a heap graph if that is wanted and can be had. */
  finish(withGraph?: boolean): void;
  /** Like downloadSnapshot, but the download waits for source maps. Release 0.1.0 lacks it. */
  onHotkey?(format?: import("../api.js").Format): void;
}

export interface SelfProfile {
  resources: string[];
  frames: { name: string; resourceId?: number; line?: number; column?: number }[];
  stacks: { frameId: number; parentId?: number }[];
  samples: { timestamp: number; stackId?: number }[];
}

export interface EngineFrame {
  isWasm: boolean;
  name: string;
  /** For code made by eval, the file that made it. */
  file: string;
  /** Whether a script made the code: by eval, or for wasm in Firefox, from bytes. */
  isEval: boolean;
  /** Whether the function is not running, but awaits the frame before. */
  isAsync: boolean;
  line: number;
  column: number;
  /** Of a wasm frame's call, in its file. 0 where the engine does not say. */
  offset: number;
  /** Of a wasm frame's function. -1 where the engine does not say. */
  index: number;
}

/** A place in a script that a stack shows. The line and the column count from 1. */
export interface ScriptCall {
  name: string;
  line: number;
  column: number;
}

/** What a saved profile says about a script. Apps of every release write it, so it may only grow. */
export interface Script {
  /** As its frames name it. */
  file: string;
  /** A speedscope file has no columns for most frames, so these supply them. */
  calls?: ScriptCall[];
  /** Of its bytes, if they could be read. */
  checksum?: number;
  /** Its text, if it names a map. */
  code?: string;
  /** The text of its map, if that is not inline and could be read. */
  map?: string;
  /** Why its frames could not be resolved. Only the tool writes this. */
  problem?: string;
}

export interface SavedFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** Takes the next piece of a result. The bytes are good only during the call. */
export type Sink = (bytes: Uint8Array) => void;
