// The types that the files of js/attach share.

export type Node = import("../bridge/types.js").Host["node"];

/** Where a module comes from. */
export interface Origin {
  /** The URL of the script that has called WebAssembly. */
  loader: string;
  /** That of the wasm, if it was streamed. */
  url?: string;
  /** Names the app's line that has led to the call. */
  maker: string;
}
