// The functions of emheap's runtime (src/runtime) that the rewriter finds by name. Renaming one
// there means renaming it here: test/instrument/runtime-symbols.test.js looks for each of these
// names in a linked app. src/port reads the macros too, so keep each #define on one line.
#ifndef EMHEAP_INSTRUMENT_RUNTIME_SYMBOLS_H
#define EMHEAP_INSTRUMENT_RUNTIME_SYMBOLS_H

#include "wasm/module.h"

// Imports whose calls become accesses to the shadow stack's globals.
#define EMHEAP_SYMBOL_GET_TOP "emheap_js_get_top"
#define EMHEAP_SYMBOL_SET_TOP "emheap_js_set_top"
#define EMHEAP_SYMBOL_SET_LIMIT "emheap_js_set_limit"

// The import that asks the JS engine for the call stack.
#define EMHEAP_SYMBOL_CAPTURE "emheap_js_capture"

// The hook that stamped code calls at each entry from JS.
#define EMHEAP_SYMBOL_SHADOW_ENTER "emheap_shadow_enter"

// The hook that a function calls when its frame takes the C stack deeper than it has been.
#define EMHEAP_SYMBOL_STACK_LOWERED "emheap_stack_lowered"

// A stub, whose body becomes a memory.init from the site table.
#define EMHEAP_SYMBOL_READ_SITE_TABLE "emheap_read_site_table"

// Whether a function of this name reads the call stack, so that its callers need stamps.
static inline bool emheap_reads_call_stack(emheap_string name) {
  static const char *const NAMES[] = {
      "emheap_track_allocation",   "emheap_track_allocation_slow",
      "emheap_track_reallocation", "emheap_track_failed_reallocation",
      "emheap_track_sbrk",         "emheap_linked_heap_alloc",
      "emheap_linked_export",      NULL,
  };
  return emheap_name_matches(name, NAMES);
}

// Whether a function of this name may ask the JS engine for the stack of a free. Its callers need
// frames in the site table, but no stamps.
static inline bool emheap_tracks_frees(emheap_string name) {
  static const char *const NAMES[] = {"emheap_track_free", "emheap_track_free_slow",
                                      "emheap_linked_heap_free", "emheap_report_unknown_block",
                                      NULL};
  return emheap_name_matches(name, NAMES);
}

#define EMHEAP_NO_GLOBAL UINT32_MAX

// The function index of each EMHEAP_SYMBOL_ in one module.
typedef struct {
  uint32_t get_top;
  uint32_t set_top;
  uint32_t set_limit;
  uint32_t capture;
  uint32_t shadow_enter;
  uint32_t read_site_table;
  uint32_t stack_lowered;
  // The index of the global that is the app's C stack pointer. It is EMHEAP_NO_GLOBAL if that
  // cannot be found, and then the C stack is not checked.
  uint32_t stack_pointer;
} emheap_runtime_symbols;

// Sets `module->error` if a function is missing, or has another type than the rewriter expects.
emheap_runtime_symbols emheap_find_runtime_symbols(emheap_module *module);

#endif
