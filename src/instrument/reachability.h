// Finds the functions that can be on the call stack when an allocation happens. The answer errs
// towards yes: a needless stamp costs time, but a missing one gives a wrong stack.
#ifndef EMHEAP_INSTRUMENT_REACHABILITY_H
#define EMHEAP_INSTRUMENT_REACHABILITY_H

#include "model/names.h"
#include "wasm/call_graph.h"

// The role of each function. The caller frees the array.
emheap_role *emheap_assign_roles(const emheap_module *module, const emheap_call_graph *graph);

// For each vertex of the graph, whether a call to it can lead to an allocation. The caller frees
// the array.
bool *emheap_find_allocating_vertices(const emheap_module *module, const emheap_call_graph *graph,
                                      const emheap_role *roles);

// For each vertex, whether a call to it can lead to an allocation or to a free. The caller frees
// the array.
bool *emheap_find_heap_using_vertices(const emheap_module *module, const emheap_call_graph *graph,
                                      const emheap_role *roles, const bool *can_allocate);

// Whether the app has replaced emheap's malloc hook with a malloc of its own.
bool emheap_app_defines_malloc(const emheap_module *module, const emheap_call_graph *graph,
                               const emheap_role *roles);

#endif
