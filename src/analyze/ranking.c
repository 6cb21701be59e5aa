#include "analyze/ranking.h"

#include <math.h>
#include <stdlib.h>

static int compare_scores(const void *first, const void *second) {
  const emheap_ranked_stack *a = first;
  const emheap_ranked_stack *b = second;
  if ((a->score > 0) != (b->score > 0)) {
    return a->score > 0 ? -1 : 1;
  }
  if (a->score != b->score) {
    return fabs(a->score) > fabs(b->score) ? -1 : 1;
  }
  return (a->stack > b->stack) - (a->stack < b->stack);
}

emheap_ranking emheap_rank(emheap_ranked_stack *by_group, uint32_t group_count) {
  emheap_ranking ranking = {.items = by_group};
  for (uint32_t group = 1; group <= group_count; group++) {
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      ranking.totals[metric] += by_group[group].metrics[metric];
    }
    if (by_group[group].score != 0) {
      by_group[ranking.count++] = by_group[group];
    }
  }
  qsort(by_group, ranking.count, sizeof *by_group, compare_scores);
  return ranking;
}

uint32_t emheap_count_gains(const emheap_ranking *ranking) {
  uint32_t gains = 0;
  while (gains < ranking->count && ranking->items[gains].score > 0) {
    gains++;
  }
  return gains;
}
