// A snapshot's heap graph, with what keeps each block alive.
//
//     top ┬ static list ─ Node ─ Node            reachable
//         ├ (possibly held by JavaScript) ─ …    what JS allocated and no root reaches
//         └ (unreachable) ─ …                    the rest, from the blocks that nothing points at
//
// A pointer from a lower line to a higher one keeps nothing alive, and is no part of any path.
#ifndef EMHEAP_ANALYZE_HEAP_GRAPH_H
#define EMHEAP_ANALYZE_HEAP_GRAPH_H

#include "analyze/dominators.h"
#include "analyze/replay.h"
#include "base/interner.h"
#include "recording/graph.h"

typedef enum {
  EMHEAP_NOT_YET_SEEN,
  EMHEAP_REACHABLE,
  EMHEAP_SCRIPT_HELD,
  EMHEAP_UNREACHABLE
} emheap_reach;

typedef struct {
  uint64_t address;
  uint64_t size;
  uint64_t retained;
  uint32_t stack; // 0 unless it is a block
  uint32_t name;
  uint32_t parent; // on a shortest path
  uint32_t edge;   // from there
  uint8_t kind;
  uint8_t reach;
} emheap_held_block;

// The vertices are the blocks, the roots, the two holders above, and the top.
typedef struct {
  uint32_t block_count;
  emheap_digraph links;
  uint32_t *offsets; // by edge
  emheap_held_block *vertices;
  uint32_t *dominators;
  uint32_t *order; // breadth first, so a vertex comes after its parent and its dominator
  emheap_interner names;
} emheap_heap_graph;

// The snapshot must have a graph.
emheap_heap_graph emheap_heap_graph_at(const emheap_recording *recording, uint32_t snapshot);
void emheap_heap_graph_free(emheap_heap_graph *graph);

#endif
