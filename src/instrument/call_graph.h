// Who calls whom. The vertices are the functions, followed by one for each signature: an indirect
// call goes to its signature, and a signature goes to each function of that type in the table.
#ifndef EMHEAP_INSTRUMENT_CALL_GRAPH_H
#define EMHEAP_INSTRUMENT_CALL_GRAPH_H

#include "instrument/instruction.h"
#include "instrument/module.h"

typedef struct {
  uint32_t offset; // of the instruction, in the module
  uint32_t target; // a vertex
  bool is_tail;
  bool is_by_first_table;
  bool follows_loop; // or a try, anywhere earlier in its function
  bool never_returns;
} emheap_call;

// The neighbours of vertex v are `list[first[v]]` up to `list[first[v + 1]]`.
typedef struct {
  uint32_t *first;
  uint32_t *list;
} emheap_edges;

typedef struct {
  uint32_t vertex_count;
  emheap_buffer calls;  // emheap_call, in the module's order
  uint32_t *first_call; // by function, and one more
  emheap_edges callees;
  emheap_edges callers;
  bool writes_table;
} emheap_call_graph;

// Decodes all of the code. A failure is left in `module->error`.
void emheap_call_graph_build(emheap_call_graph *graph, emheap_module *module);
void emheap_call_graph_free(emheap_call_graph *graph);

// Marks every vertex that `edges` lead to from a marked one, never entering a `closed` one.
void emheap_call_graph_spread(const emheap_call_graph *graph, const emheap_edges *edges,
                              bool *marked, const bool *closed);

static inline const emheap_call *emheap_call_at(const emheap_call_graph *graph, uint32_t index) {
  return &EMHEAP_ITEMS(emheap_call, graph->calls)[index];
}

#endif
