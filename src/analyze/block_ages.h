// Which blocks of a heap graph were born between two marks.
//
// A graph has each block's serial, but a recording does not say which serial a mark had. It does
// say how many of a stack's live blocks were born in each interval (survivors.h). If those are 2, 3
// and 1, then the third to the fifth of its blocks, by serial, are from the second interval.
#ifndef EMHEAP_ANALYZE_BLOCK_AGES_H
#define EMHEAP_ANALYZE_BLOCK_AGES_H

#include "analyze/heap_graph.h"

// By vertex: whether it is a block that was born after mark `from` and up to mark `to`. `graph` is
// that of mark `graph_at`, and `from` may be 0, the start. NULL if the ages are not known. The
// caller frees the array.
bool *emheap_blocks_born_between(const emheap_recording *recording, uint32_t graph_at,
                                 const emheap_heap_graph *graph, uint32_t from, uint32_t to);

#endif
