#include "instrument/plan.h"

#include <stdlib.h>

#include "model/shadow_stack.h"

// Imports that never run wasm code, or do so only on the way to an abort. Any other import may
// allocate, through an export or a callback.
static const char *const SEALED_IMPORTS[] = {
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

// JS functions that call a function pointer inside a try block, for -fexceptions and setjmp.
static const char *const INVOKERS[] = {"invoke_*", "legalimport$invoke_*", NULL};

// In a type, 'p' is a pointer, 'i' an i32 and a digit the length of a list.
static const struct {
  const char *name;
  const char *type;
  bool is_import;
} RUNTIME[RUNTIME_PARTS] = {
    [RUNTIME_GET_TOP] = {"emheap_js_get_top", "01p", true},
    [RUNTIME_SET_TOP] = {"emheap_js_set_top", "1p0", true},
    [RUNTIME_SET_LIMIT] = {"emheap_js_set_limit", "1p0", true},
    [RUNTIME_CAPTURE] = {"emheap_js_capture", "1i1i", true},
    [RUNTIME_ENTER] = {"emheap_shadow_enter", "1i1p", false},
    [RUNTIME_READ_TABLE] = {"emheap_read_site_table", "3pii1i", false},
};

static bool has_type(const emheap_module *module, uint32_t function, const char *pattern) {
  emheap_string type =
      emheap_module_type(module, emheap_module_function(module, function)->type)->encoding;
  size_t i = 0;
  for (; pattern[i] && i < type.size; i++) {
    int number_type = pattern[i] == 'p' && module->memory64 ? TYPE_I64 : TYPE_I32;
    if (type.bytes[i] != (pattern[i] <= '9' ? pattern[i] - '0' : number_type)) {
      return false;
    }
  }
  return !pattern[i] && i == type.size;
}

static void find_runtime(emheap_plan *plan) {
  emheap_module *module = plan->module;
  for (int part = 0; part < RUNTIME_PARTS && !module->error; part++) {
    emheap_string name = emheap_string_of(RUNTIME[part].name);
    uint32_t i = RUNTIME[part].is_import ? 0 : module->import_count;
    uint32_t end = RUNTIME[part].is_import ? module->import_count : module->function_count;
    while (i < end && !emheap_string_equals(emheap_module_function(module, i)->name, name)) {
      i++;
    }
    if (i == end) {
      module->error = "its function names were stripped, or emheap's own functions were removed";
    } else if (!has_type(module, i, RUNTIME[part].type)) {
      module->error = "the types of emheap's own functions were changed after linking";
    }
    plan->runtime[part] = i;
  }
}

// Static functions have no prefix. What only the profiler calls is the profiler's.
static void find_profiler_helpers(emheap_plan *plan) {
  const emheap_module *module = plan->module;
  bool *profiler = emheap_new_array(plan->graph.vertex_count, sizeof *profiler);
  bool *app = emheap_new_array(plan->graph.vertex_count, sizeof *app);
  for (uint32_t i = 0; i < module->function_count; i++) {
    const emheap_wasm_function *function = emheap_module_function(module, i);
    profiler[i] = plan->functions[i].role == EMHEAP_ROLE_PROFILER;
    app[i] = !profiler[i] && (function->exported || function->in_table);
  }
  emheap_call_graph_spread(&plan->graph, &plan->graph.callees, app, profiler);
  emheap_call_graph_spread(&plan->graph, &plan->graph.callees, profiler, app);
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    if (profiler[i]) {
      plan->functions[i].role = EMHEAP_ROLE_PROFILER;
    }
  }
  free(profiler);
  free(app);
}

static void assign_roles(emheap_plan *plan) {
  const emheap_module *module = plan->module;
  bool main_is_wrapped = false;
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    emheap_string name = emheap_module_function(module, i)->name;
    plan->functions[i].role = emheap_role_of(name);
    main_is_wrapped |= emheap_string_equals(name, emheap_string_of(EMHEAP_WRAPPED_MAIN));
  }
  for (uint32_t i = 0; i < module->function_count; i++) {
    emheap_string name = emheap_module_function(module, i)->name;
    if (i < module->import_count && emheap_name_matches(name, INVOKERS)) {
      plan->functions[i].role = EMHEAP_ROLE_TRAMPOLINE;
    } else if (main_is_wrapped && emheap_string_equals(name, emheap_string_of("main"))) {
      plan->functions[i].role = EMHEAP_ROLE_WRAPPER;
    }
  }
  find_profiler_helpers(plan);
}

static void find_reach(emheap_plan *plan) {
  const emheap_module *module = plan->module;
  const emheap_call_graph *graph = &plan->graph;
  for (uint32_t i = 0; i < module->import_count; i++) {
    plan->reaches[i] =
        !emheap_name_matches(emheap_module_function(module, i)->name, SEALED_IMPORTS);
  }
  // Where functions can be added to the table, any indirect call may lead anywhere.
  bool open = module->table_can_grow || module->table_count > 1 || graph->writes_table;
  for (uint32_t vertex = module->function_count; vertex < graph->vertex_count; vertex++) {
    plan->reaches[vertex] = open;
  }
  // The profiler's own indirect calls would make every free() look like an allocation, so what it
  // calls does not count. It reaches an allocation where it is marked to.
  static const char *const ALLOCATING[] = {
      "emheap_track_allocation",   "emheap_track_allocation_slow",
      "emheap_track_reallocation", "emheap_track_failed_reallocation",
      "emheap_linked_heap_alloc",  "emheap_linked_export",
      "emheap_track_sbrk",         NULL};
  bool *profiler = emheap_new_array(graph->vertex_count, sizeof *profiler);
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    profiler[i] = plan->functions[i].role == EMHEAP_ROLE_PROFILER;
    plan->reaches[i] = emheap_name_matches(emheap_module_function(module, i)->name, ALLOCATING);
  }
  emheap_call_graph_spread(graph, &graph->callers, plan->reaches, profiler);
  free(profiler);
}

static void plan_function(emheap_plan *plan, uint32_t index) {
  const emheap_module *module = plan->module;
  const emheap_wasm_function *function = emheap_module_function(module, index);
  emheap_function_plan *mine = &plan->functions[index];
  bool defined = index >= module->import_count;
  bool trampoline = mine->role == EMHEAP_ROLE_TRAMPOLINE;
  bool ordinary = !trampoline && mine->role != EMHEAP_ROLE_PROFILER;

  mine->stamped = defined && ordinary && plan->reaches[index];
  mine->checks_entry = mine->stamped && function->in_table;
  mine->restores_top |= mine->checks_entry;
  mine->checks_limit = mine->checks_entry;
  // The dynamic linker finds a function's address by looking for its export in the table.
  bool keeps_identity = function->in_table && module->table_is_imported;
  bool is_invoker =
      trampoline && emheap_module_type(module, function->type)->first_parameter >= TYPE_I64;
  if (defined ? mine->stamped && function->exported && !keeps_identity : is_invoker) {
    mine->thunk = module->function_count + plan->thunk_count++;
  }
}

typedef struct {
  uint32_t function;
  uint32_t next_edge;
} visit;

// Every cycle of calls needs a function that checks the limit, and so does every chain too long for
// the slack beyond it. Indirect calls need no thought, because their targets always check.
static void place_limit_checks(emheap_plan *plan) {
  uint32_t count = plan->module->function_count;
  const emheap_edges *edges = &plan->graph.callees;
  enum { UNSEEN, ON_PATH, DONE };
  uint8_t *state = emheap_new_array(count, sizeof *state);
  uint32_t *unchecked_below = emheap_new_array(count, sizeof *unchecked_below);
  visit *path = emheap_new_array(count, sizeof *path);
  for (uint32_t root = 0; root < count; root++) {
    uint32_t depth = 0;
    if (state[root] == UNSEEN && plan->functions[root].stamped) {
      state[root] = ON_PATH;
      path[depth++] = (visit){root, edges->first[root]};
    }
    while (depth > 0) {
      visit *top = &path[depth - 1];
      uint32_t *below = &unchecked_below[top->function];
      if (top->next_edge == edges->first[top->function + 1]) {
        plan->functions[top->function].checks_limit |= *below >= EMHEAP_UNCHECKED_FRAMES;
        state[top->function] = DONE;
        depth--;
        continue;
      }
      uint32_t callee = edges->list[top->next_edge];
      bool stamped = callee < count && plan->functions[callee].stamped;
      if (stamped && state[callee] == UNSEEN) {
        state[callee] = ON_PATH;
        path[depth++] = (visit){callee, edges->first[callee]};
        continue; // This edge is looked at again when the callee is done.
      }
      if (stamped && state[callee] == ON_PATH) {
        plan->functions[callee].checks_limit = true;
      } else if (stamped && !plan->functions[callee].checks_limit &&
                 unchecked_below[callee] >= *below) {
        *below = unchecked_below[callee] + 1;
      }
      top->next_edge++;
    }
  }
  free(state);
  free(unchecked_below);
  free(path);
}

void emheap_plan_build(emheap_plan *plan, emheap_module *module) {
  *plan = (emheap_plan){.module = module};
  find_runtime(plan);
  if (!module->error) {
    emheap_call_graph_build(&plan->graph, module);
  }
  if (module->error) {
    return;
  }
  plan->reaches = emheap_new_array(plan->graph.vertex_count, sizeof *plan->reaches);
  plan->functions = emheap_new_array(module->function_count, sizeof *plan->functions);
  assign_roles(plan);
  find_reach(plan);

  // No stamped caller sets the top afresh after a tail call, or after a call from the profiler into
  // the allocator.
  for (uint32_t i = 0; i < module->function_count; i++) {
    for (uint32_t at = plan->graph.first_call[i]; at < plan->graph.first_call[i + 1]; at++) {
      const emheap_call *call = emheap_call_at(&plan->graph, at);
      if (call->target < module->function_count &&
          (call->is_tail || plan->functions[i].role == EMHEAP_ROLE_PROFILER)) {
        plan->functions[call->target].restores_top = true;
      }
    }
  }
  for (uint32_t i = 0; i < module->function_count; i++) {
    plan_function(plan, i);
  }
  place_limit_checks(plan);
}

// The hook calls the profiler directly. A malloc that does not is the app's own.
bool emheap_plan_has_foreign_malloc(const emheap_plan *plan) {
  const emheap_module *module = plan->module;
  const emheap_edges *edges = &plan->graph.callees;
  bool found = false;
  for (uint32_t i = module->import_count; i < module->function_count; i++) {
    if (!emheap_string_equals(emheap_module_function(module, i)->name,
                              emheap_string_of("malloc"))) {
      continue;
    }
    found = true;
    for (uint32_t edge = edges->first[i]; edge < edges->first[i + 1]; edge++) {
      uint32_t callee = edges->list[edge];
      if (callee < module->function_count && plan->functions[callee].role == EMHEAP_ROLE_PROFILER) {
        return false;
      }
    }
  }
  return found;
}

void emheap_plan_free(emheap_plan *plan) {
  emheap_call_graph_free(&plan->graph);
  free(plan->reaches);
  free(plan->functions);
}

const char *emheap_with_plan(const emheap_buffer *wasm,
                             void (*use)(const emheap_plan *plan, emheap_buffer *out),
                             emheap_buffer *out) {
  emheap_module module;
  emheap_module_parse(&module, wasm->bytes, wasm->size);
  emheap_plan plan;
  emheap_plan_build(&plan, &module);
  if (!module.error) {
    use(&plan, out);
  }
  emheap_plan_free(&plan);
  emheap_module_free(&module);
  return module.error;
}
