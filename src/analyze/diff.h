// The difference between two snapshots, of one recording or of two. The difference from snapshot 0,
// the start, is the later snapshot itself, which is how `emheap top` is answered.
#ifndef EMHEAP_ANALYZE_DIFF_H
#define EMHEAP_ANALYZE_DIFF_H

#include "analyze/groups.h"
#include "analyze/ranking.h"

// The change in each metric of each group, ranked by the change in `metric`.
emheap_ranking emheap_diff(const emheap_view *before, const emheap_view *after,
                           emheap_grouping grouping, emheap_metric metric);

// The same before it is ranked: the items are by group, from 1 up to `count`, and there are no
// totals. A group that has no stack has no `recording`.
emheap_ranking emheap_diff_groups(const emheap_view *before, const emheap_view *after,
                                  emheap_grouping grouping, emheap_metric metric);

// What is compared of two views: lines within one recording, and functions between two.
static inline emheap_grouping emheap_grouping_between(const emheap_view *before,
                                                      const emheap_view *after) {
  return before->filter.recording == after->filter.recording ? EMHEAP_BY_LINE_AND_THREAD
                                                             : EMHEAP_BY_FUNCTION;
}

#endif
