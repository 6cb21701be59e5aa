#include "symbolize/call_sites.h"

emheap_buffer emheap_list_call_sites(const emheap_call_sites *sites) {
  const emheap_call_graph *graph = sites->graph;
  emheap_buffer list = {0};
  for (uint32_t i = 0; i < sites->module->function_count; i++) {
    for (uint32_t call = graph->first_call[i]; call < graph->first_call[i + 1]; call++) {
      if (emheap_is_call_site(sites, i, call)) {
        emheap_call_site site = {i, *emheap_call_at(graph, call)};
        emheap_append(&list, &site, sizeof site);
      }
    }
  }
  return list;
}
