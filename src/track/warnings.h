// Says on the console, once for each cause, that the profile is not exact or the app is at fault.
#ifndef EMHEAP_WARNINGS_H
#define EMHEAP_WARNINGS_H

#include "track/lock.h"
#include "track/runtime.h"

// The causes are the profile's markers, and these.
typedef enum {
  EMHEAP_CAUSE_UNTRACKED = EMHEAP_MARKER_COUNT,
  EMHEAP_CAUSE_INTERRUPTED,
  EMHEAP_CAUSE_MISMATCH,
  EMHEAP_CAUSE_CODE_MOVED,
  EMHEAP_CAUSE_BAD_FREE,
  EMHEAP_CAUSE_BAD_HEAP_FREE,
  EMHEAP_CAUSE_HEAP_OVERLAP,
  EMHEAP_CAUSE_UNKNOWN_HEAP,
  EMHEAP_CAUSE_NO_ROOM_FOR_HEAP,
  EMHEAP_CAUSE_LOST_MARK,
  EMHEAP_CAUSE_COUNT
} emheap_cause;

extern uint32_t emheap_causes_told;
void emheap_unlock_and_tell(uint32_t causes);

// These three need no lock to be held. The last is for a freed block that is not in the table.
void emheap_warn_of_news(void);
void emheap_warn_of_misuse(emheap_cause cause);
void emheap_warn_of_unknown_block(const emheap_live_heap *heap);

// The rest need the lock.

static inline void emheap_note_cause(emheap_cause cause) { emheap_state.causes |= 1U << cause; }

// The tables must be whole first, because the console may lead back into the app.
EMHEAP_HOT void emheap_unlock_and_warn(void) {
  const emheap_profile *profile = &emheap_state.profile;
  uint32_t causes = profile->markers_used | emheap_state.causes |
                    (uint32_t)(profile->untracked_blocks > 0) << EMHEAP_CAUSE_UNTRACKED |
                    (uint32_t)profile->interrupted << EMHEAP_CAUSE_INTERRUPTED;
  if (causes == emheap_causes_told) {
    emheap_unlock();
  } else {
    emheap_unlock_and_tell(causes);
  }
}

#endif
