/** The link options, and what the link flag worked out from them. */
export interface Settings {
  stacks: "stamped" | "engine" | "verify";
  budget: number;
  reserve: number;
  /** How much of the budget comes out of the app's own memory. */
  borrowed: number;
  namespace: string;
  hotkey: boolean;
  banner: boolean;
}

/** What the bridge needs from one Emscripten runtime. library.js provides it. */
export interface Host {
  settings: Settings;
  /** Calls emheap_command. Undefined until the wasm is loaded. */
  command(which: number): number | undefined;
  /** A view of linear memory, good until it grows. */
  view(address: number, size: number): Uint8Array;
  /** Under Node only. */
  fs?: typeof import("node:fs");
}

export interface Api {
  downloadSnapshot(format?: string): string;
  exportSnapshot(format?: string): Uint8Array;
  getSnapshotJson(): string;
}

export interface EngineFrame {
  isWasm: boolean;
  name: string;
  file: string;
  /** Of a wasm frame's call, in its file. 0 where the engine does not say. */
  offset: number;
}

/** Takes the next piece of a result. The bytes are good only during the call. */
export type Sink = (bytes: Uint8Array) => void;
