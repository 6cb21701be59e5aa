#include "stamp/sites.h"

#include <stdlib.h>

// `name` without a last `separator` and the digits after it, if it ends that way.
static emheap_string without_number(emheap_string name, const char *separator) {
  size_t size = name.size;
  while (size > 0 && name.bytes[size - 1] >= '0' && name.bytes[size - 1] <= '9') {
    size--;
  }
  emheap_string ending = emheap_string_of(separator);
  if (size == name.size || size <= ending.size ||
      !emheap_string_equals((emheap_string){name.bytes + size - ending.size, ending.size},
                            ending)) {
    return name;
  }
  return (emheap_string){name.bytes, size - ending.size};
}

// LTO numbers static functions too: "helper.12", or demangled, "helper() (.llvm.12)".
static emheap_string without_lto_number(emheap_string name) {
  if (name.size == 0 || name.bytes[name.size - 1] != ')') {
    return without_number(without_number(name, ".llvm."), ".");
  }
  emheap_string open = {name.bytes, name.size - 1};
  emheap_string bare = without_number(without_number(open, " (.llvm."), " (.");
  return bare.size < open.size ? bare : name;
}

static emheap_string name_in_source(emheap_string name, const emheap_interner *linked_names) {
  emheap_string bare = without_number(name, "_");
  if (!emheap_interner_find(linked_names, name.bytes, name.size) &&
      emheap_interner_find(linked_names, bare.bytes, bare.size)) {
    name = bare;
  }
  return emheap_source_name(without_lto_number(name));
}

void emheap_sites_build(emheap_sites *sites, const emheap_plan *plan, const emheap_module *linked) {
  const emheap_call_graph *graph = &plan->graph;
  *sites = (emheap_sites){
      .frames = emheap_new_array(EMHEAP_COUNT(emheap_call, graph->calls), sizeof(uint32_t))};
  emheap_interner linked_names = {0};
  for (uint32_t i = 0; linked && i < linked->function_count; i++) {
    emheap_string name = emheap_module_function(linked, i)->name;
    emheap_intern(&linked_names, name.bytes, name.size);
  }

  for (uint32_t i = 0; i < plan->module->function_count; i++) {
    if (!plan->functions[i].stamped) {
      continue;
    }
    emheap_string name =
        name_in_source(emheap_module_function(plan->module, i)->name, &linked_names);
    if (name.size == 0) {
      name = emheap_string_of("(unnamed)");
    }
    emheap_frame whole = {.function = emheap_table_add_function(
                              &sites->table, name, emheap_string_of(""), plan->functions[i].role)};
    uint32_t frame = emheap_table_add_frame(&sites->table, whole);
    for (uint32_t call = graph->first_call[i]; call < graph->first_call[i + 1]; call++) {
      if (plan->reaches[emheap_call_at(graph, call)->target]) {
        sites->frames[call] = frame;
      }
    }
  }
  emheap_interner_free(&linked_names);
}

void emheap_sites_free(emheap_sites *sites) {
  emheap_table_free(&sites->table);
  free(sites->frames);
}
