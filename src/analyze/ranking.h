// The result of most analyses: groups of stacks, in order of a score such as their growth.
#ifndef EMHEAP_ANALYZE_RANKING_H
#define EMHEAP_ANALYZE_RANKING_H

#include "recording/reader.h"

// The figures of one group (groups.h), and one of its stacks to show for it.
typedef struct {
  double metrics[EMHEAP_METRIC_COUNT];
  double score;
  const emheap_recording *recording; // that `stack` belongs to
  uint32_t stack;
  uint32_t rises; // only from emheap_growth: how many cycles ended higher than they began
} emheap_ranked_stack;

typedef struct {
  emheap_ranked_stack *items; // The caller frees the array.
  uint32_t count;
  double totals[EMHEAP_METRIC_COUNT]; // of every group, even one whose score is 0
} emheap_ranking;

// Takes over `by_group`, whose item 0 is ignored. Drops the groups whose score is 0, and sorts the
// rest: the positive scores and then the negative ones, each from the largest in size.
emheap_ranking emheap_rank(emheap_ranked_stack *by_group, uint32_t group_count);

#endif
