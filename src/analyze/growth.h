// Which stacks grow from cycle to cycle. trend.h has the rule that each is judged by.
#ifndef EMHEAP_ANALYZE_GROWTH_H
#define EMHEAP_ANALYZE_GROWTH_H

#include "analyze/filter.h"
#include "analyze/ranking.h"

// Ranks the stacks by their growth in live bytes. `marks` has the numbers of two or more snapshots,
// in rising order. The ranking's live bytes and live blocks are the growth a cycle. Threads come
// and go, so the same stack on several threads counts as one.
emheap_ranking emheap_growth(const emheap_filter *filter, const uint32_t *marks, uint32_t count);

#endif
