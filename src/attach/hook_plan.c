#include "attach/hook_plan.h"

#include <stdlib.h>

void emheap_hook_plan_build(emheap_hook_plan *plan, emheap_module *module) {
  *plan = (emheap_hook_plan){.module = module, .allocator = emheap_find_allocator(module)};
  if (!module->error) {
    emheap_call_graph_build(&plan->graph, module);
  }
  if (module->error) {
    return;
  }
  plan->can_allocate = emheap_new_array(plan->graph.vertex_count, sizeof *plan->can_allocate);
  for (uint32_t i = 0; i < module->function_count; i++) {
    emheap_allocator_part part = plan->allocator.parts[i];
    plan->can_allocate[i] = part == EMHEAP_PART_MALLOC || part == EMHEAP_PART_RESIZER;
  }
  bool *none = emheap_new_array(plan->graph.vertex_count, sizeof *none);
  emheap_call_graph_reach(&plan->graph, &plan->graph.callers, plan->can_allocate, none);
  free(none);
}

void emheap_hook_plan_free(emheap_hook_plan *plan) {
  emheap_call_graph_free(&plan->graph);
  free(plan->allocator.parts);
  free(plan->can_allocate);
}
