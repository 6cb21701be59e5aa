// A snapshot's heap graph, with what keeps each block alive. The app's scan found the blocks, the
// roots and the pointers. Three vertices are added, so that every block has a path from the top:
//
//     top ┬ static list ─ Node ─ Node            what a root reaches
//         ├ (possibly held by JavaScript) ─ …    JS's and Emscripten's that no root reaches
//         └ (unreachable) ─ …                    the rest, from the blocks that nothing points at
//
// Each line is an emheap_reach. A pointer to a block of an earlier line keeps nothing alive, and is
// no part of any path.
#ifndef EMHEAP_ANALYZE_HEAP_GRAPH_H
#define EMHEAP_ANALYZE_HEAP_GRAPH_H

#include "analyze/dominators.h"
#include "analyze/replay.h"
#include "base/interner.h"
#include "recording/graph.h"

// From the most firmly held to the least.
typedef enum {
  EMHEAP_REACHABLE,
  EMHEAP_SCRIPT_HELD,
  EMHEAP_UNREACHABLE,
  EMHEAP_REACHES
} emheap_reach;

typedef struct {
  uint64_t address;
  uint64_t size;
  uint64_t retained; // its size, and the sizes of all the vertices that it dominates
  uint32_t stack;    // that allocated the block; 0 if the vertex is not a block
  uint32_t name;     // in the graph's `names`: a type, a root, or else the allocating function
  uint32_t parent;   // the vertex before this one on a shortest path from the top
  uint32_t edge;     // the pointer from `parent`; EMHEAP_NO_VERTEX if that is an added vertex
  uint8_t kind;      // an emheap_vertex_kind
  uint8_t reach;     // an emheap_reach
  bool visited;      // by the search for shortest paths
} emheap_heap_vertex;

// The vertices are in this order: the blocks, the roots, the two added holders, and the top.
typedef struct {
  uint32_t block_count;
  uint32_t scanned_count; // the blocks and the roots
  emheap_digraph links;
  uint32_t *offsets; // by edge: where the pointer lies in its block or root
  emheap_heap_vertex *vertices;
  uint32_t *dominators; // by vertex
  uint32_t *order;      // breadth first, so a vertex comes after its parent and its dominator
  emheap_interner names;
} emheap_heap_graph;

static inline uint32_t emheap_top_vertex(const emheap_heap_graph *graph) {
  return graph->links.count - 1;
}

// `source` is a graph as the app wrote it, from emheap_graph_at. It must not be empty.
emheap_heap_graph emheap_heap_graph_build(const emheap_recording *recording,
                                          const emheap_source *source);

void emheap_heap_graph_free(emheap_heap_graph *graph);

#endif
