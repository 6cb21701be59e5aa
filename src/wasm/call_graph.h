// A module's static call graph. The vertices are the functions, followed by one for each signature.
// An indirect call is an edge to its signature, and a signature has an edge to each function of
// that type in the table.
#ifndef EMHEAP_WASM_CALL_GRAPH_H
#define EMHEAP_WASM_CALL_GRAPH_H

#include "wasm/instruction.h"
#include "wasm/module.h"

// One call instruction.
typedef struct {
  uint32_t offset; // of the instruction, in the file
  uint32_t target; // a vertex
  bool is_tail;
  bool is_through_table_zero; // an indirect call through the table of C's function pointers
  bool may_repeat;            // it is in a loop, or a try starts earlier in the function
  bool never_returns;         // the next instruction is `unreachable`
} emheap_call;

// Adjacency lists. The neighbours of vertex v are `list[first[v]]` up to `list[first[v + 1]]`.
typedef struct {
  uint32_t *first;
  uint32_t *list;
} emheap_edges;

typedef struct {
  uint32_t vertex_count;
  emheap_buffer calls;  // emheap_call, in the module's order
  uint32_t *first_call; // function f makes the calls from first_call[f] up to first_call[f + 1]
  emheap_edges callees;
  emheap_edges callers;
  // Whether the code has a table.set or a call_ref, by which it can call a function from elsewhere.
  bool has_unknown_callees;
} emheap_call_graph;

// Decodes all of the code, and sets `is_in_table` for each function that a ref.func names. A
// failure is left in `module->error`. Free the graph either way.
void emheap_call_graph_build(emheap_call_graph *graph, emheap_module *module);

// A zeroed graph can be freed too.
void emheap_call_graph_free(emheap_call_graph *graph);

// Adds to the set `reached` every vertex that `edges` lead to from it, by a path that enters no
// vertex of the set `blocked`. Each set has a flag for each vertex.
void emheap_call_graph_reach(const emheap_call_graph *graph, const emheap_edges *edges,
                             bool *reached, const bool *blocked);

// Calls are numbered from 0, in the module's order.
static inline const emheap_call *emheap_call_at(const emheap_call_graph *graph, uint32_t index) {
  return &EMHEAP_ITEMS(emheap_call, graph->calls)[index];
}

// Whether the module has just one call that can lead to this function, and that is a direct call.
static inline bool emheap_is_called_once(const emheap_call_graph *graph,
                                         const emheap_module *module, uint32_t function) {
  return graph->callers.first[function + 1] - graph->callers.first[function] == 1 &&
         !emheap_module_function(module, function)->is_in_table;
}

#endif
