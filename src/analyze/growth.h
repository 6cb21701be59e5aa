// Which stacks grow from cycle to cycle, and by how much a cycle.
//
//     live bytes at each mark     growth
//     100 116 132 148             16       It never falls: the whole rise, over the cycles.
//     100 100 100 400             100      So a rare leak counts too.
//     100 900 100 900             0        It falls: the rise from the first half of the marks to
//     100 916 132 948             16       the second, in their lowest or their highest, whichever
//                                          is less. So a buffer that comes and goes is no leak.
//
// Threads come and go too, so a stack is the same on any of them.
#ifndef EMHEAP_ANALYZE_GROWTH_H
#define EMHEAP_ANALYZE_GROWTH_H

#include "analyze/groups.h"

typedef struct {
  double first, last;
  double lowest[2], highest[2]; // in each half
  uint32_t rises;
  bool fell;
} emheap_trend;

// For the value at each of `count` marks, in order. Those where it is unchanged may be left out,
// except where emheap_trend_needs says otherwise.
void emheap_trend_note(emheap_trend *trend, uint32_t mark, uint32_t count, double value);
bool emheap_trend_needs(uint32_t mark, uint32_t count);

// Never below 0.
double emheap_trend_growth(const emheap_trend *trend, uint32_t count);

// `marks` has two or more snapshots' numbers, rising. The findings' live bytes and blocks are a
// cycle's, and `rises` is how many cycles ended higher than they began.
emheap_findings emheap_growth(const emheap_selection *selection, const uint32_t *marks,
                              uint32_t count);

#endif
