// The heap graph's tree of shortest paths, or of dominators, with like blocks taken together.
//
// Blocks of one name under one group are a group. A name that comes again on the way down returns
// to its earlier group, so a list of a million nodes is one group, and not a million deep.
// Unreachable blocks have no path to tell them apart, so their stacks do.
#ifndef EMHEAP_ANALYZE_RETAINERS_H
#define EMHEAP_ANALYZE_RETAINERS_H

#include "analyze/heap_graph.h"

typedef struct {
  uint32_t parent; // It comes earlier. Group 0 is the top.
  uint32_t name;
  uint32_t depth;
  uint8_t reach;
  uint32_t example; // the vertex that retains the most; EMHEAP_NO_VERTEX if none is selected
  uint32_t count;   // of its blocks
  uint64_t size;    // likewise
  uint64_t total;   // with the groups beneath it
} emheap_retainer;

// A list of emheap_retainer. Only the blocks of selected stacks count.
emheap_buffer emheap_group_retainers(const emheap_heap_graph *graph, bool by_dominator,
                                     const bool *selected);

#endif
