// A module's call sites: the calls that can be on the stack when an allocation or a free happens.
#ifndef EMHEAP_SYMBOLIZE_CALL_SITES_H
#define EMHEAP_SYMBOLIZE_CALL_SITES_H

#include "model/names.h"
#include "wasm/call_graph.h"

// The caller's choice of call sites: the calls from a function that `has_frames` to a vertex that
// `uses_heap`.
typedef struct {
  const emheap_module *module;
  const emheap_call_graph *graph;
  const emheap_role *roles;  // by function
  const bool *has_frames;    // by function
  const bool *uses_heap;     // by vertex
  uint32_t capture_function; // the import whose call is the table's `capture_offset`
} emheap_call_sites;

typedef struct {
  uint32_t caller; // a function's index
  emheap_call call;
} emheap_call_site;

// `call` is the index in the call graph of one of `caller`'s calls.
static inline bool emheap_is_call_site(const emheap_call_sites *sites, uint32_t caller,
                                       uint32_t call) {
  return sites->has_frames[caller] && sites->uses_heap[emheap_call_at(sites->graph, call)->target];
}

// An emheap_call_site for each, in the module's order. The caller frees the list.
emheap_buffer emheap_list_call_sites(const emheap_call_sites *sites);

#endif
