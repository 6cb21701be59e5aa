// The difference between two snapshots, of one recording or of two. That from the start to a
// snapshot is the snapshot itself.
#ifndef EMHEAP_ANALYZE_DIFF_H
#define EMHEAP_ANALYZE_DIFF_H

#include "analyze/groups.h"

typedef struct {
  emheap_selection selection;
  uint32_t snapshot;
} emheap_view;

// Ranked by the change in `metric`.
emheap_findings emheap_diff(const emheap_view *before, const emheap_view *after,
                            emheap_likeness likeness, emheap_metric metric);

#endif
