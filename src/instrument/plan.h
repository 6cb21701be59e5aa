// Decides what the rewriter does to each function. model/shadow_stack.h has the protocol.
#ifndef EMHEAP_INSTRUMENT_PLAN_H
#define EMHEAP_INSTRUMENT_PLAN_H

#include "instrument/call_graph.h"
#include "model/names.h"

typedef struct {
  emheap_role role;
  bool stamped;      // It can reach an allocation, and keeps a slot.
  bool checks_entry; // It is in the table, so JS may be what called it.
  bool restores_top; // before it returns, perhaps to JS
  bool checks_limit;
  uint32_t thunk; // What stands in for it, or 0: for an export, and for calls to an invoker.
} emheap_function_plan;

// What the rewriter needs of the code that the link flag put into the module.
typedef enum {
  RUNTIME_GET_TOP, // imports whose calls become accesses to the new globals
  RUNTIME_SET_TOP,
  RUNTIME_SET_LIMIT,
  RUNTIME_CAPTURE,    // the import that asks the engine
  RUNTIME_ENTER,      // called at each entry from JS
  RUNTIME_READ_TABLE, // a stub whose body becomes memory.init
  RUNTIME_PARTS
} emheap_runtime_part;

typedef struct {
  emheap_module *module;
  emheap_call_graph graph;
  bool *reaches; // by vertex: whether a call to it can lead to an allocation
  emheap_function_plan *functions;
  uint32_t runtime[RUNTIME_PARTS];
  uint32_t thunk_count;
} emheap_plan;

// A failure is left in `module->error`. Free the plan either way.
void emheap_plan_build(emheap_plan *plan, emheap_module *module);
// Plans a module and hands the plan to `use`. Returns NULL, or why it could not.
const char *emheap_with_plan(const emheap_buffer *wasm,
                             void (*use)(const emheap_plan *plan, emheap_buffer *out),
                             emheap_buffer *out);

static inline bool emheap_plan_needs_frame(const emheap_plan *plan, uint32_t caller,
                                           uint32_t call) {
  return plan->functions[caller].stamped &&
         plan->reaches[emheap_call_at(&plan->graph, call)->target];
}

bool emheap_plan_has_foreign_malloc(const emheap_plan *plan);
void emheap_plan_free(emheap_plan *plan);

#endif
