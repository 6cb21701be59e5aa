// The double and invalid frees in a recording.
#ifndef EMHEAP_ANALYZE_BAD_FREES_H
#define EMHEAP_ANALYZE_BAD_FREES_H

#include "analyze/filter.h"

typedef struct {
  emheap_buffer list; // emheap_bad_free, each with stacks of its own, in the order of their first
  double count;       // the sum of the list's counts
  double suppressed;  // how many more there would be without the suppressions
} emheap_bad_frees;

// Those up to the view's snapshot. The filter's patterns may match a frame in any of a bad free's
// three stacks. The caller frees the list.
emheap_bad_frees emheap_find_bad_frees(const emheap_view *view);

#endif
