// The blocks that nothing in the wasm points at, by the stacks that allocated them.
#ifndef EMHEAP_ANALYZE_UNREACHABLE_H
#define EMHEAP_ANALYZE_UNREACHABLE_H

#include "analyze/filter.h"
#include "analyze/heap_graph.h"
#include "analyze/ranking.h"

// Only the live bytes and the live blocks are known. Blocks that JavaScript may hold are left out.
emheap_ranking emheap_rank_unreachable(const emheap_filter *filter, const emheap_heap_graph *graph);

#endif
