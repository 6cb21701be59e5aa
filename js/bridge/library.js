// The Emscripten JS library that connects Emscripten's runtime to the bridge.
//
// The bridge's bundle stands before the runtime's code, in a scope of its own. There a listener keeps
// no instance alive, and Closure renames nothing. So keys that cross between the two are quoted here.
//
// The link flag fills in the EMHEAP_ names, and turns each "// #" into a directive.
addToLibrary({
  // What the C code's imports forward to. It is missing when emcc runs the module at link time, to generate embind's types.
  $emheapImports: undefined,
  $emheapImports__deps: ["$emheapConnect", "$emheapProbes"],
  $emheapImports__postset: "emheapImports = emheapConnect();",

  $emheapProbes: {},

  $emheapConnect__deps: [
    "$stackSave",
    "$stackRestore",
    // #if STACK_OVERFLOW_CHECK >= 2
    "__handle_stack_overflow",
    // #endif
  ],
  $emheapConnect: () => {
    const Bridge = Reflect.get(globalThis, Symbol.for(EMHEAP_BRIDGE_KEY));
    if (!Bridge) return undefined;
    let isThread = false;
    // #if PTHREADS
    isThread ||= ENVIRONMENT_IS_PTHREAD;
    // #endif
    // #if WASM_WORKERS
    isThread ||= ENVIRONMENT_IS_WASM_WORKER;
    // #endif
    /** @type {() => ((which: number) => number) | undefined} */
    let findCommand = () => (wasmExports ? wasmExports["emheap_command"] : undefined);
    // #if globalThis.WASM_ESM_INTEGRATION
    // The script imports the wasm's exports by name, and starts to run before they exist.
    findCommand = () => {
      try {
        return _emheap_command;
      } catch {
        return undefined;
      }
    };
    // #endif
    const bridge = new Bridge({
      "isThread": isThread,
      "settings": EMHEAP_SETTINGS,
      "module": Module,
      "probes": emheapProbes,
      // The raw export, because the runtime's wrapper refuses calls after an exit or an abort.
      "command": (/** @type {number} */ which) => {
        // #if MAIN_MODULE
        // Until then, pointers in static data have not been relocated.
        if (!runtimeInitialized) return undefined;
        // #endif
        const aborted = ABORT;
        ABORT = false;
        try {
          return findCommand()?.(which);
        } finally {
          ABORT = aborted;
        }
      },
      "view": (/** @type {number} */ address, /** @type {number} */ size) =>
        HEAPU8.subarray(address, address + size),
      "exitStatus": () => EXITSTATUS,
      "memorySize": () => HEAPU8.length,
      "saveStackPointer": () => {
        const saved = stackSave();
        return () => stackRestore(saved);
      },
      // #if ENVIRONMENT_MAY_BE_NODE
      "node": ENVIRONMENT_IS_NODE
        ? { "fs": require("fs"), "workers": () => require("worker_threads") }
        : undefined,
      // #endif
      // Never called. It keeps the optimiser from removing what the rewriter will need.
      "keep": () => [
        // #if globalThis.WASM_ESM_INTEGRATION
        _emheap_shadow_enter,
        _emheap_read_site_table,
        _emheap_stack_lowered,
        // #else
        wasmExports["emheap_shadow_enter"],
        wasmExports["emheap_read_site_table"],
        wasmExports["emheap_stack_lowered"],
        // #endif
      ],
    });
    const runtimeAbort = abort;
    // Module.onAbort belongs to the app, and a build may leave it out.
    abort = (what) => {
      bridge["aborting"](what);
      return runtimeAbort(what);
    };
    // #if STACK_OVERFLOW_CHECK >= 2
    // Emscripten's own check comes before the rewriter's, and is there under stacks=engine too.
    const runtimeHandler = ___handle_stack_overflow;
    ___handle_stack_overflow = (requested) => {
      bridge["expectOverflowAbort"]();
      // #if globalThis.WASM_ESM_INTEGRATION
      _emheap_stack_lowered(requested);
      // #else
      wasmExports["emheap_stack_lowered"](requested);
      // #endif
      runtimeHandler(requested);
    };
    // #endif
    // #if EXIT_RUNTIME
    const runtimeExit = exitRuntime;
    exitRuntime = () => {
      runtimeExit();
      bridge["exited"]();
    };
    // #endif
    emheapProbes["watch"] = (worker) => bridge["watch"](worker);
    Module["emheap"] = bridge["api"];
    return bridge["imports"];
  },
});
