// Which stacks made the heap grow, or pin its free space. model/memory_breakdown.h lists the
// effects.
#ifndef EMHEAP_ANALYZE_HEAP_EFFECTS_H
#define EMHEAP_ANALYZE_HEAP_EFFECTS_H

#include "analyze/filter.h"
#include "analyze/ranking.h"

// In this ranking, `metrics` is indexed by emheap_heap_effect.
emheap_ranking emheap_rank_by_effect(const emheap_view *view, emheap_heap_effect ranked_by);

#endif
