// Decides what the rewriter adds to each function, before any code is written.
// model/shadow_stack.h has the protocol that the added code follows.
#ifndef EMHEAP_INSTRUMENT_STAMP_PLAN_H
#define EMHEAP_INSTRUMENT_STAMP_PLAN_H

#include "instrument/runtime_symbols.h"
#include "model/names.h"
#include "wasm/call_graph.h"

typedef struct {
  bool is_stamped;   // It can reach an allocation, so it keeps a slot on the shadow stack.
  bool has_frames;   // It can reach an allocation or a free, so the site table names its calls.
  bool checks_entry; // It is in the table, so its prologue must find out whether JS has called it.
  bool restores_top; // If stamped, it puts the top back before it returns, as its caller will not.
  bool checks_limit; // Its prologue keeps the shadow stack from overflowing.
  // The index of an added function that wraps this one, or 0. An export's thunk takes its place in
  // the export section, and an invoke_… import's thunk takes its place in each call.
  uint32_t thunk;
} emheap_function_plan;

typedef struct {
  emheap_module *module;
  emheap_runtime_symbols runtime;
  emheap_call_graph graph;
  emheap_role *roles;              // by function
  bool *can_allocate;              // by vertex: whether a call to it can lead to an allocation
  bool *uses_heap;                 // by vertex: the same, or to a free
  emheap_function_plan *functions; // by function
  uint32_t thunk_count;
} emheap_stamp_plan;

// Does nothing if `module->error` is set, and leaves any failure there. Free the plan either way.
void emheap_stamp_plan_build(emheap_stamp_plan *plan, emheap_module *module);

// Whether a function is the app's own, and can be in the stack of a free. Such a function must not
// be inlined or folded, or that stack would have another's name.
bool emheap_names_a_free(const emheap_stamp_plan *plan, uint32_t index);

// Does not free the module.
void emheap_stamp_plan_free(emheap_stamp_plan *plan);

#endif
