// Which stacks grow from cycle to cycle. trend.h judges each history, and this looks at three
// levels:
//
// 1. The stack. Threads come and go, so the same stack on several threads counts as one.
// 2. The *site*, which is the line of the app that called the allocator. A buffer that several
//    callers resize moves from stack to stack, and grows only here. And when a cache's entries pass
//    from one caller to another, the site is level, so neither stack counts as growing.
// 3. The heap, for a buffer that is resized at several sites.
//
// Each level is judged without what has been found at the levels before, so no byte counts twice.
#ifndef EMHEAP_ANALYZE_GROWTH_H
#define EMHEAP_ANALYZE_GROWTH_H

#include "analyze/cycles.h"
#include "analyze/filter.h"
#include "analyze/ranking.h"

typedef struct {
  // Its live bytes and live blocks are the growth a cycle. Empty blocks can give a stack no bytes.
  emheap_ranking ranking;
  double could_hide; // the most bytes a cycle by which one other stack could be growing unseen
} emheap_growth;

// `cycles` must have some. uncaptured.h says what becomes of stacks that lack their JS callers.
emheap_growth emheap_find_growth(const emheap_filter *filter, const emheap_cycles *cycles);

#endif
