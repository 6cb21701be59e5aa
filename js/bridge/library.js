// The Emscripten JS library: all of the bridge that lives inside the runtime's own code.
//
// The rest stands before that code, in a scope of its own. There a listener keeps no instance
// alive, and Closure renames nothing. So keys that cross between the two are quoted here.
//
// The link flag fills in the EMHEAP_ names, and turns each "// #" into a directive.
addToLibrary({
  // It is missing when emcc runs the module at link time, to generate embind's types.
  $emheapImports: undefined,
  $emheapImports__deps: ["$emheapConnect", "$emheapProbes"],
  $emheapImports__postset: "emheapImports = emheapConnect();",

  $emheapProbes: {},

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
          return wasmExports ? wasmExports["emheap_command"]?.(which) : undefined;
        } finally {
          ABORT = aborted;
        }
      },
      "view": (/** @type {number} */ address, /** @type {number} */ size) =>
        HEAPU8.subarray(address, address + size),
      "exitStatus": () => EXITSTATUS,
      "memorySize": () => HEAPU8.length,
      // #if ENVIRONMENT_MAY_BE_NODE
      "node": ENVIRONMENT_IS_NODE
        ? { "fs": require("fs"), "workers": () => require("worker_threads") }
        : undefined,
      // #endif
      // Never called. It keeps the optimiser from removing what the rewriter will need.
      "keep": () => [wasmExports["emheap_shadow_enter"], wasmExports["emheap_read_site_table"]],
    });
    const runtimeAbort = abort;
    // Module.onAbort belongs to the app, and a build may leave it out.
    abort = (what) => {
      bridge["imports"]["aborting"]();
      return runtimeAbort(what);
    };
    // #if EXIT_RUNTIME
    const runtimeExit = exitRuntime;
    exitRuntime = () => {
      runtimeExit();
      bridge["imports"]["exited"]();
    };
    // #endif
    Module["emheap"] = bridge["api"];
    return bridge["imports"];
  },

  emheap_js_get_top__sig: "p",
  emheap_js_get_top: () => 0,
  emheap_js_set_top__sig: "vp",
  emheap_js_set_top: (_top) => {},
  emheap_js_set_limit__sig: "vp",
  emheap_js_set_limit: (_limit) => {},

  emheap_js_option__sig: "di",
  emheap_js_option__deps: ["$emheapImports"],
  emheap_js_option: (index) => emheapImports?.["option"](index) ?? 0,
  emheap_js_started__sig: "v",
  emheap_js_started: () => emheapImports?.["started"](),
  emheap_js_now__sig: "d",
  emheap_js_now: () =>
    typeof performance === "undefined" ? Date.now() : performance.timeOrigin + performance.now(),
  emheap_js_allocation_failed__sig: "v",
  emheap_js_allocation_failed: () => emheapImports?.["allocation_failed"](),
  emheap_js_warn__sig: "vp",
  emheap_js_warn__deps: ["$UTF8ToString"],
  emheap_js_warn: (message) => emheapImports?.["warn"](UTF8ToString(message)),
  emheap_js_write__sig: "ip",
  emheap_js_write__deps: ["$UTF8ToString"],
  emheap_js_write: (path) => emheapImports?.["write"](UTF8ToString(path)),
  emheap_js_event__sig: "vidd",
  emheap_js_event: (event, first, second) => emheapImports?.["event"](event, first, second),
  emheap_js_record__sig: "vpp",
  emheap_js_record: (bytes, size) => emheapImports?.["record"](bytes, size),
  emheap_js_recorded__sig: "vpd",
  emheap_js_recorded__deps: ["$UTF8ToString"],
  emheap_js_recorded: (label, liveBytes) =>
    emheapImports?.["recorded"](label ? UTF8ToString(label) : undefined, liveBytes),
  emheap_js_settings__sig: "ppp",
  emheap_js_settings: (to, capacity) => emheapImports?.["settings"](to, capacity) ?? 0,
  emheap_js_open__sig: "di",
  emheap_js_open: (held) => emheapImports["open"](held),
  emheap_js_read__sig: "vidpp",
  emheap_js_read: (held, at, to, size) => emheapImports["read"](held, at, to, size),
  emheap_js_close__sig: "vi",
  emheap_js_close: (held) => emheapImports["close"](held),
  emheap_js_hold_graph__sig: "vpp",
  emheap_js_hold_graph: (bytes, size) => emheapImports["hold_graph"](bytes, size),
  emheap_js_read_gauges__sig: "id",
  emheap_js_read_gauges: (stackBytes) => emheapImports?.["read_gauges"](stackBytes) ?? 0,
  emheap_js_gauge_name__sig: "pipp",
  emheap_js_gauge_name: (gauge, to, size) => emheapImports["gauge_name"](gauge, to, size),
  emheap_js_gauge_change__sig: "di",
  emheap_js_gauge_change: (gauge) => emheapImports["gauge_change"](gauge),
  emheap_js_begin_scan__sig: "i",
  emheap_js_begin_scan: () => emheapImports["begin_scan"](),
  emheap_js_class_name__sig: "pipp",
  emheap_js_class_name: (which, to, size) => emheapImports["class_name"](which, to, size),
  emheap_js_class_is_collected__sig: "ii",
  emheap_js_class_is_collected: (which) => emheapImports["class_is_collected"](which),
  emheap_js_handle__sig: "dii",
  emheap_js_handle: (which, index) => emheapImports["handle"](which, index),
  emheap_js_scratch_make__sig: "iii",
  emheap_js_scratch_make: (array, count) => emheapImports["scratch_make"](array, count),
  emheap_js_scratch_get__sig: "dii",
  emheap_js_scratch_get: (array, index) => emheapImports["scratch_get"](array, index),
  emheap_js_scratch_set__sig: "viid",
  emheap_js_scratch_set: (array, index, value) => emheapImports["scratch_set"](array, index, value),
  emheap_js_end_scan__sig: "v",
  emheap_js_end_scan: () => emheapImports["end_scan"](),
  emheap_js_argument__sig: "vpp",
  emheap_js_argument: (to, capacity) => emheapImports["argument"](to, capacity),
  emheap_js_output__sig: "ipp",
  emheap_js_output: (bytes, size) => emheapImports["output"](bytes, size),
  emheap_js_capture__sig: "ii",
  emheap_js_capture: (limit) => emheapImports["capture"](limit),
  emheap_js_frame_kind__sig: "ii",
  emheap_js_frame_kind: (index) => emheapImports["frame_kind"](index),
  emheap_js_frame_value__sig: "ii",
  emheap_js_frame_value: (index) => emheapImports["frame_value"](index),
  emheap_js_remember_frame__sig: "vii",
  emheap_js_remember_frame: (index, value) => emheapImports["remember_frame"](index, value),
  emheap_js_frame_name__sig: "pipp",
  emheap_js_frame_name: (index, to, size) => emheapImports["frame_name"](index, to, size),
  emheap_js_frame_file__sig: "pipp",
  emheap_js_frame_file: (index, to, size) => emheapImports["frame_file"](index, to, size),
  emheap_js_frame_line__sig: "ii",
  emheap_js_frame_line: (index) => emheapImports["frame_line"](index),
  emheap_js_frame_column__sig: "ii",
  emheap_js_frame_column: (index) => emheapImports["frame_column"](index),
});
