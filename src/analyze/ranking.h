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
  // These two are only from emheap_find_growth.
  uint32_t rises;      // how many cycles ended higher than they began
  bool may_be_filling; // It is slowing or has seldom risen, so more cycles might clear it.
  // These three are only from totals_by.h.
  uint32_t frame;
  uint32_t stack_count; // of those that have some of the metric
  emheap_string class_name;
} emheap_ranked_stack;

typedef struct {
  emheap_ranked_stack *items; // The caller frees the array.
  uint32_t count;
  double totals[EMHEAP_METRIC_COUNT]; // of every group, even one whose score is 0
} emheap_ranking;

// Takes over `by_group`, whose item 0 is ignored. Drops the groups whose score is 0, and sorts the
// rest: the positive scores and then the negative ones, each from the largest in size.
emheap_ranking emheap_rank(emheap_ranked_stack *by_group, uint32_t group_count);

// How many of the items, which are the first, have a positive score.
uint32_t emheap_count_gains(const emheap_ranking *ranking);

// A score by live bytes, which ranks a group of empty blocks last instead of dropping it.
static inline double emheap_bytes_or_blocks(const double *metrics) {
  return metrics[EMHEAP_LIVE_BYTES] > 0 ? metrics[EMHEAP_LIVE_BYTES]
                                        : 1e-12 * metrics[EMHEAP_LIVE_BLOCKS];
}

#endif
