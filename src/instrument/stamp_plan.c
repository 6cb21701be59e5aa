#include "instrument/stamp_plan.h"

#include <stdlib.h>

#include "instrument/reachability.h"
#include "model/shadow_stack.h"

// A stamped caller sets the top afresh before its next call, so most callees need not put it back.
// No such caller follows a tail call, or a call from the profiler into the allocator.
static void plan_top_restores(emheap_stamp_plan *plan) {
  uint32_t count = plan->module->function_count;
  for (uint32_t i = 0; i < count; i++) {
    for (uint32_t at = plan->graph.first_call[i]; at < plan->graph.first_call[i + 1]; at++) {
      const emheap_call *call = emheap_call_at(&plan->graph, at);
      if (call->target < count && (call->is_tail || plan->roles[i] == EMHEAP_ROLE_PROFILER)) {
        plan->functions[call->target].restores_top = true;
      }
    }
  }
}

static bool needs_thunk(const emheap_stamp_plan *plan, uint32_t index) {
  const emheap_module *module = plan->module;
  const emheap_wasm_function *function = emheap_module_function(module, index);
  if (index < module->import_count) {
    uint8_t table_index = emheap_module_type(module, function->type)->first_parameter;
    return plan->roles[index] == EMHEAP_ROLE_TRAMPOLINE &&
           (table_index == TYPE_I32 || table_index == TYPE_I64);
  }
  // The dynamic linker finds a function's address by looking for its export in the table, so there
  // the export must stay the function itself.
  bool keeps_identity = function->is_in_table && module->table_is_imported;
  return plan->functions[index].is_stamped && function->is_exported && !keeps_identity;
}

static void plan_function(emheap_stamp_plan *plan, uint32_t index) {
  const emheap_module *module = plan->module;
  emheap_function_plan *function = &plan->functions[index];
  emheap_role role = plan->roles[index];
  function->has_frames = index >= module->import_count && plan->uses_heap[index] &&
                         role != EMHEAP_ROLE_TRAMPOLINE && role != EMHEAP_ROLE_PROFILER;
  function->is_stamped = function->has_frames && plan->can_allocate[index];
  function->checks_entry =
      function->is_stamped && emheap_module_function(module, index)->is_in_table;
  function->restores_top |= function->checks_entry;
  function->checks_limit = function->checks_entry;
  if (needs_thunk(plan, index)) {
    function->thunk = module->function_count + plan->thunk_count++;
  }
}

// A step on the path of a depth-first search.
typedef struct {
  uint32_t function;
  uint32_t next_edge;
} visit;

// Every cycle of calls needs a function that checks the limit, and so does every chain too long for
// the slack beyond the limit. Indirect calls are left out, because their targets always check.
static void plan_limit_checks(emheap_stamp_plan *plan) {
  uint32_t count = plan->module->function_count;
  const emheap_edges *edges = &plan->graph.callees;
  enum { UNSEEN, ON_PATH, DONE };
  uint8_t *state = emheap_new_array(count, sizeof *state);
  // By function: the longest chain of its callees in which none checks the limit.
  uint32_t *unchecked_depth = emheap_new_array(count, sizeof *unchecked_depth);
  visit *path = emheap_new_array(count, sizeof *path);
  for (uint32_t root = 0; root < count; root++) {
    uint32_t depth = 0;
    if (state[root] == UNSEEN && plan->functions[root].is_stamped) {
      state[root] = ON_PATH;
      path[depth++] = (visit){root, edges->first[root]};
    }
    while (depth > 0) {
      visit *caller = &path[depth - 1];
      uint32_t *longest = &unchecked_depth[caller->function];
      if (caller->next_edge == edges->first[caller->function + 1]) {
        plan->functions[caller->function].checks_limit |= *longest >= EMHEAP_UNCHECKED_FRAMES;
        state[caller->function] = DONE;
        depth--;
        continue;
      }
      uint32_t callee = edges->list[caller->next_edge];
      bool is_stamped = callee < count && plan->functions[callee].is_stamped;
      if (is_stamped && state[callee] == UNSEEN) {
        state[callee] = ON_PATH;
        path[depth++] = (visit){callee, edges->first[callee]};
        continue; // This edge is looked at again when the callee is done.
      }
      if (is_stamped && state[callee] == ON_PATH) {
        plan->functions[callee].checks_limit = true;
      } else if (is_stamped && !plan->functions[callee].checks_limit &&
                 unchecked_depth[callee] >= *longest) {
        *longest = unchecked_depth[callee] + 1;
      }
      caller->next_edge++;
    }
  }
  free(state);
  free(unchecked_depth);
  free(path);
}

void emheap_stamp_plan_build(emheap_stamp_plan *plan, emheap_module *module) {
  *plan = (emheap_stamp_plan){.module = module, .runtime = emheap_find_runtime_symbols(module)};
  if (!module->error) {
    emheap_call_graph_build(&plan->graph, module);
  }
  if (module->error) {
    return;
  }
  plan->roles = emheap_assign_roles(module, &plan->graph);
  plan->can_allocate = emheap_find_allocating_vertices(module, &plan->graph, plan->roles);
  plan->uses_heap =
      emheap_find_heap_using_vertices(module, &plan->graph, plan->roles, plan->can_allocate);
  plan->functions = emheap_new_array(module->function_count, sizeof *plan->functions);
  plan_top_restores(plan);
  for (uint32_t i = 0; i < module->function_count; i++) {
    plan_function(plan, i);
  }
  plan_limit_checks(plan);
}

bool emheap_names_a_free(const emheap_stamp_plan *plan, uint32_t index) {
  emheap_string name = emheap_module_function(plan->module, index)->name;
  return plan->functions[index].has_frames && !emheap_is_library_name(name) &&
         !emheap_is_library_detail(name) && !emheap_string_starts_with(name, "operator delete");
}

void emheap_stamp_plan_free(emheap_stamp_plan *plan) {
  emheap_call_graph_free(&plan->graph);
  free(plan->roles);
  free(plan->can_allocate);
  free(plan->uses_heap);
  free(plan->functions);
}
