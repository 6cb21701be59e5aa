#include "instrument/reachability.h"

#include <stdlib.h>
#include <string.h>

#include "instrument/runtime_symbols.h"

// Imports that never run wasm code, or do so only on the way to an abort. Any other import may
// allocate, through an export or a callback.
static const char *const NON_REENTRANT_IMPORTS[] = {
    "emheap_*",
    "abort",
    "_abort_js",
    "__assert_fail",
    "__handle_stack_overflow",
    "alignfault",
    "segfault",
    "_emscripten_throw_longjmp",
    "emscripten_resize_heap",
    "emscripten_get_heap_max",
    "emscripten_memcpy_js",
    "_emscripten_memcpy_js",
    "emscripten_date_now",
    "emscripten_get_now",
    "_emscripten_get_now_is_monotonic",
    "__wasi_clock_time_get",
    "emscripten_math_*",
    "emscripten_random",
    NULL,
};

// Emscripten's imports that call a function pointer inside a JS try block, for -fexceptions and
// setjmp.
static const char *const INVOKERS[] = {"invoke_*", "legalimport$invoke_*", NULL};

// The runtime's static functions have no emheap_ prefix to know them by. So a function that the
// profiler reaches, and that the app reaches only through the profiler, is the profiler's too.
static void assign_profiler_helpers(const emheap_module *module, const emheap_call_graph *graph,
                                    emheap_role *roles) {
  bool *profiler = emheap_new_array(graph->vertex_count, sizeof *profiler);
  bool *app = emheap_new_array(graph->vertex_count, sizeof *app);
  for (uint32_t i = 0; i < module->function_count; i++) {
    const emheap_wasm_function *function = emheap_module_function(module, i);
    profiler[i] = roles[i] == EMHEAP_ROLE_PROFILER;
    app[i] = !profiler[i] && (function->is_exported || function->is_in_table);
  }
  emheap_call_graph_reach(graph, &graph->callees, app, profiler);
  emheap_call_graph_reach(graph, &graph->callees, profiler, app);
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    if (profiler[i]) {
      roles[i] = EMHEAP_ROLE_PROFILER;
    }
  }
  free(profiler);
  free(app);
}

emheap_role *emheap_assign_roles(const emheap_module *module, const emheap_call_graph *graph) {
  emheap_role *roles = emheap_new_array(module->function_count, sizeof *roles);
  bool main_is_wrapped = false;
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    emheap_string name = emheap_module_function(module, i)->name;
    roles[i] = emheap_role_of(name);
    main_is_wrapped |= emheap_string_equals(name, emheap_string_of(EMHEAP_WRAPPED_MAIN));
  }
  for (uint32_t i = 0; i < module->function_count; i++) {
    emheap_string name = emheap_module_function(module, i)->name;
    if (i < module->import_count && emheap_name_matches(name, INVOKERS)) {
      roles[i] = EMHEAP_ROLE_TRAMPOLINE;
    } else if (main_is_wrapped && emheap_string_equals(name, emheap_string_of("main"))) {
      roles[i] = EMHEAP_ROLE_WRAPPER;
    }
  }
  assign_profiler_helpers(module, graph, roles);
  return roles;
}

// Adds to `found` the profiler's functions that `is_start` names, and the callers of all in
// `found`. The profiler's own indirect calls would make every free() look like an allocation, so
// the search never enters the profiler.
static void add_callers_of(bool (*is_start)(emheap_string name), const emheap_module *module,
                           const emheap_call_graph *graph, const emheap_role *roles, bool *found) {
  bool *profiler = emheap_new_array(graph->vertex_count, sizeof *profiler);
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    profiler[i] = roles[i] == EMHEAP_ROLE_PROFILER;
    found[i] |= is_start(emheap_module_function(module, i)->name);
  }
  emheap_call_graph_reach(graph, &graph->callers, found, profiler);
  free(profiler);
}

bool *emheap_find_allocating_vertices(const emheap_module *module, const emheap_call_graph *graph,
                                      const emheap_role *roles) {
  bool *can_allocate = emheap_new_array(graph->vertex_count, sizeof *can_allocate);
  for (uint32_t i = 0; i < module->import_count; i++) {
    can_allocate[i] =
        !emheap_name_matches(emheap_module_function(module, i)->name, NON_REENTRANT_IMPORTS);
  }
  // Where the module can be handed functions at run time, any indirect call may lead anywhere.
  bool leads_anywhere =
      module->table_can_grow || module->table_count > 1 || graph->has_unknown_callees;
  for (uint32_t vertex = module->function_count; vertex < graph->vertex_count; vertex++) {
    can_allocate[vertex] = leads_anywhere;
  }
  add_callers_of(emheap_reads_call_stack, module, graph, roles, can_allocate);
  return can_allocate;
}

bool *emheap_find_heap_using_vertices(const emheap_module *module, const emheap_call_graph *graph,
                                      const emheap_role *roles, const bool *can_allocate) {
  bool *uses_heap = emheap_new_array(graph->vertex_count, sizeof *uses_heap);
  memcpy(uses_heap, can_allocate, graph->vertex_count * sizeof *uses_heap);
  add_callers_of(emheap_tracks_frees, module, graph, roles, uses_heap);
  return uses_heap;
}

// emheap's malloc calls the profiler directly. A malloc that does not is the app's own.
bool emheap_app_defines_malloc(const emheap_module *module, const emheap_call_graph *graph,
                               const emheap_role *roles) {
  const emheap_edges *edges = &graph->callees;
  bool found = false;
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    if (!emheap_string_equals(emheap_module_function(module, i)->name,
                              emheap_string_of("malloc"))) {
      continue;
    }
    found = true;
    for (uint32_t edge = edges->first[i]; edge < edges->first[i + 1]; edge++) {
      uint32_t callee = edges->list[edge];
      if (callee < module->function_count && roles[callee] == EMHEAP_ROLE_PROFILER) {
        return false;
      }
    }
  }
  return found;
}
