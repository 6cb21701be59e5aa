// The difference between two snapshots, of one recording or of two. The difference from snapshot 0,
// the start, is the later snapshot itself, which is how `emheap top` is answered.
#ifndef EMHEAP_ANALYZE_DIFF_H
#define EMHEAP_ANALYZE_DIFF_H

#include "analyze/groups.h"
#include "analyze/ranking.h"

// The change in each metric of each group, ranked by the change in `metric`.
emheap_ranking emheap_diff(const emheap_view *before, const emheap_view *after,
                           emheap_grouping grouping, emheap_metric metric);

#endif
