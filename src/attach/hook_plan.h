// Decides what is added to a published module, and numbers the additions. Each goes at the end of
// its list, so that no index of the module's own changes. model/call_context.h has the protocol.
#ifndef EMHEAP_ATTACH_HOOK_PLAN_H
#define EMHEAP_ATTACH_HOOK_PLAN_H

#include "attach/find_allocator.h"
#include "wasm/call_graph.h"

typedef enum {
  EMHEAP_ADDED_REAL_MALLOC, // malloc's own body. Its index goes to a wrapper.
  EMHEAP_ADDED_IDLE_HOOK,
  EMHEAP_ADDED_LOAD,
  EMHEAP_ADDED_PAGES,
  EMHEAP_ADDED_STATE,
  EMHEAP_ADDED_FUNCTIONS
} emheap_added_function;

enum { EMHEAP_HOOK_TYPE, EMHEAP_ADDED_TYPES };

enum {
  EMHEAP_GLOBAL_CONTEXT,
  EMHEAP_GLOBAL_ENTRY,
  EMHEAP_GLOBAL_ENTRIES,
  EMHEAP_GLOBAL_EXPECTED_CALLEE,
  EMHEAP_CONTEXT_GLOBALS
};

typedef struct {
  emheap_module *module;
  emheap_allocator allocator;
  emheap_call_graph graph;
  // By vertex. JavaScript that allocates makes an entry of its own, so no import counts.
  bool *can_allocate;
} emheap_hook_plan;

// Leaves any failure in `module->error`. Free the plan either way.
void emheap_hook_plan_build(emheap_hook_plan *plan, emheap_module *module);
void emheap_hook_plan_free(emheap_hook_plan *plan);

#endif
