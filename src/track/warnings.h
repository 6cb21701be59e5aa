// Says on the console, once for each cause, that the profile is no longer exact.
#ifndef EMHEAP_WARNINGS_H
#define EMHEAP_WARNINGS_H

#include "track/runtime.h"

// The causes are the profile's markers, and these.
enum { EMHEAP_CAUSE_UNTRACKED = EMHEAP_MARKER_COUNT, EMHEAP_CAUSE_MISMATCH, EMHEAP_CAUSE_COUNT };

extern uint32_t emheap_causes_told;
void emheap_warn_of(uint32_t causes);

// Call only while the tables are whole: the console may lead back into the app.
static inline void emheap_warn_if_inexact(void) {
  const emheap_profile *profile = &emheap_state.profile;
  uint32_t causes = profile->markers_used |
                    (uint32_t)(profile->untracked_blocks > 0) << EMHEAP_CAUSE_UNTRACKED |
                    (uint32_t)(emheap_state.stack_mismatches > 0) << EMHEAP_CAUSE_MISMATCH;
  if (causes != emheap_causes_told) {
    emheap_warn_of(causes);
  }
}

#endif
