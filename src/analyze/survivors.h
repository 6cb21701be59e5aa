// The blocks that are alive at a mark, by stack and by the interval of their birth. model/ages.h
// says how that follows from what a recording holds.
#ifndef EMHEAP_ANALYZE_SURVIVORS_H
#define EMHEAP_ANALYZE_SURVIVORS_H

#include "analyze/groups.h"

typedef struct {
  uint32_t stack;
  uint32_t interval;
  emheap_weight weight; // as recorded; perhaps nothing
} emheap_cohort;

// Fills a list of emheap_cohort. False if the app had no table memory to keep track of them.
bool emheap_cohorts_at(const emheap_recording *recording, uint32_t mark, emheap_buffer *cohorts);

// Of those, the ones that were born after snapshot `from` and up to `to`: their live bytes and
// blocks.
emheap_findings emheap_survivors(const emheap_selection *selection, const emheap_buffer *cohorts,
                                 uint32_t from, uint32_t to, emheap_metric metric);

#endif
