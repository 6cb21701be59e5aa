// Which blocks survive: those that are live at a mark, by stack and by the interval between two
// marks in which they were born. model/ages.h says how that follows from what a recording holds.
#ifndef EMHEAP_ANALYZE_SURVIVORS_H
#define EMHEAP_ANALYZE_SURVIVORS_H

#include "analyze/filter.h"
#include "analyze/ranking.h"

// The blocks that one stack allocated in one interval, and that are still live.
typedef struct {
  uint32_t stack;
  uint32_t interval;    // how many marks came before their birth
  emheap_weight weight; // as recorded (see emheap_amount); 0 if all have died
} emheap_cohort;

// Fills a list of emheap_cohort, as of snapshot `mark`. False if the app had no table memory to
// record the deaths, so that the list is wrong. The caller frees the list either way.
bool emheap_cohorts_at(const emheap_recording *recording, uint32_t mark, emheap_buffer *cohorts);

// How many intervals have ended by snapshot `mark`.
static inline uint32_t emheap_intervals_up_to(const emheap_recording *recording, uint32_t mark) {
  return mark > 0 ? emheap_snapshot_at(recording, mark)->interval + 1 : 0;
}

// Ranks the stacks by their cohorts that were born after mark `from` and up to mark `to`. Only the
// live bytes and the live blocks are known, and `metric` must be one of them.
emheap_ranking emheap_survivors(const emheap_filter *filter, const emheap_buffer *cohorts,
                                uint32_t from, uint32_t to, emheap_metric metric);

#endif
