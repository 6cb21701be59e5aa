#include "stamp/sites.h"

#include <stdlib.h>

#include "stamp/source_names.h"

void emheap_sites_build(emheap_sites *sites, const emheap_plan *plan, const emheap_module *linked) {
  const emheap_call_graph *graph = &plan->graph;
  *sites = (emheap_sites){
      .frames = emheap_new_array(EMHEAP_COUNT(emheap_call, graph->calls), sizeof(uint32_t))};
  emheap_source_names names;
  emheap_source_names_init(&names, linked);

  for (uint32_t i = 0; i < plan->module->function_count; i++) {
    if (!plan->functions[i].stamped) {
      continue;
    }
    emheap_string name =
        emheap_source_names_restore(&names, emheap_module_function(plan->module, i)->name);
    emheap_frame whole = {.function = emheap_table_add_function(
                              &sites->table, name, emheap_string_of(""), plan->functions[i].role)};
    uint32_t frame = emheap_table_add_frame(&sites->table, whole);
    for (uint32_t call = graph->first_call[i]; call < graph->first_call[i + 1]; call++) {
      if (plan->reaches[emheap_call_at(graph, call)->target]) {
        sites->frames[call] = frame;
      }
    }
  }
  emheap_source_names_free(&names);
}

void emheap_sites_free(emheap_sites *sites) {
  emheap_table_free(&sites->table);
  free(sites->frames);
}
