// What library.js finds in scope: Emscripten's runtime, and the names that the link flag fills in.

type LibraryItem =
  Record<string, never> | string | string[] | undefined | ((...parameters: number[]) => unknown);

declare function addToLibrary(items: Record<string, LibraryItem>): void;
declare var ABORT: boolean;
declare var abort: (what: unknown) => never;
declare const EXITSTATUS: number | undefined;
declare var exitRuntime: () => void;
declare var ___handle_stack_overflow: (requested: number) => void;
declare function stackSave(): number;
declare function stackRestore(pointer: number): void;
declare const runtimeInitialized: boolean;
declare const ENVIRONMENT_IS_PTHREAD: boolean;
declare const ENVIRONMENT_IS_WASM_WORKER: boolean;
declare const ENVIRONMENT_IS_NODE: boolean;
declare const HEAPU8: Uint8Array;
declare const Module: Record<string, unknown>;
declare const wasmExports: Record<string, (...parameters: number[]) => number>;
/** Under -sWASM_ESM_INTEGRATION there is no wasmExports, and the script imports these. */
declare const _emheap_command: (which: number) => number;
declare const _emheap_shadow_enter: unknown;
declare const _emheap_read_site_table: unknown;
declare const _emheap_stack_lowered: (pointer: number) => number;

declare const EMHEAP_IS_MINIMAL: boolean;
declare const EMHEAP_BRIDGE_KEY: string;
declare const EMHEAP_SETTINGS: import("./types.js").Settings;

// What probes.js looks into.
declare const emheapProbes: import("./types.js").Probes;
declare const LibraryManager: { library: Record<string, string | string[]> };
interface FileNode {
  mounted?: { root: FileNode };
  node_ops: object;
  name: string;
  parent: FileNode;
  usedBytes: number;
  contents: Record<string, FileNode>;
}
declare const FS: {
  root: FileNode | null;
  streams?: ({ path?: string; node?: FileNode } | null)[];
};
declare var getEmptyTableSlot: () => number;
declare const freeTableIndexes: number[];
declare const AL: { buffers: object; contexts: Record<number, { sources: object }> };
declare const MEMFS: { ops_table: Record<"file" | "dir", { node: object }> };
declare const PThread: { loadWasmModuleToWorker(worker: Worker): unknown };
declare var __emscripten_create_wasm_worker: (...parameters: number[]) => number;
declare const _wasmWorkers: Record<number, Worker>;
declare const GL: Record<string, object | undefined>;
declare function count_emval_handles(): number;
interface HandleRecord {
  ptr: number;
  smartPtr?: number;
  ptrType: { registeredClass: { name: string } };
}
declare var makeClassHandle: (prototype: object, record: HandleRecord) => object;
declare var runDestructor: (record: HandleRecord) => void;
