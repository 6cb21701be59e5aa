// Garbage that waited for a finalizer: what was live just before a forced garbage collection, and
// gone just after it. A stack that gains in that time counts as 0, and hides no other's loss.
#ifndef EMHEAP_ANALYZE_GARBAGE_H
#define EMHEAP_ANALYZE_GARBAGE_H

#include "analyze/filter.h"
#include "analyze/ranking.h"

typedef struct {
  double *freed; // The bytes that each collection freed. The caller frees the array.
  double most;   // the largest of those
  // A stack's score, live bytes and live blocks are the most that one collection freed of its own.
  emheap_ranking ranking;
} emheap_garbage;

// Each collection lasts from one of the `marks` to the recording's next mark of any label.
emheap_garbage emheap_find_garbage(const emheap_filter *filter, const uint32_t *marks,
                                   uint32_t count);

#endif
