// Condenses the heap graph's tree of shortest paths, or of dominators, by grouping similar blocks.
//
// The blocks of one name whose parents are in one group form a group. A name that recurs on the way
// down returns to its earlier group, so a list of a million nodes is one group, and not a million
// deep. Unreachable blocks have no path to tell them apart, so they are grouped by stack too.
#ifndef EMHEAP_ANALYZE_RETAINERS_H
#define EMHEAP_ANALYZE_RETAINERS_H

#include "analyze/heap_graph.h"

typedef struct {
  uint32_t parent;  // always an earlier group. Group 0 is the top.
  uint32_t name;    // in the graph's `names`
  uint32_t depth;   // 0 for the top
  uint8_t reach;    // an emheap_reach
  uint32_t example; // the vertex that retains the most; EMHEAP_NO_VERTEX if none is selected
  uint32_t blocks;
  uint64_t bytes;          // of the group's own blocks
  uint64_t retained_bytes; // with those of all its descendants
} emheap_retainer;

// Only the selected blocks count, and `selected` is by vertex. The caller frees the
// list of emheap_retainer.
emheap_buffer emheap_group_retainers(const emheap_heap_graph *graph, bool by_dominator,
                                     const bool *selected);

#endif
