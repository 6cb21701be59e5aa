// Says on the console that the profile is not exact, or that the app has misused the heap. Each
// kind of warning is printed once. A warning is raised under the global lock and printed after that
// is released, because the console may call back into the app.
#ifndef EMHEAP_RUNTIME_STATE_WARNINGS_H
#define EMHEAP_RUNTIME_STATE_WARNINGS_H

#include "runtime/state/state.h"

// The first warnings are the profile's placeholder frames, each raised by its first use.
typedef enum {
  EMHEAP_WARNING_UNTRACKED = EMHEAP_PLACEHOLDER_COUNT,
  EMHEAP_WARNING_INTERRUPTED,
  EMHEAP_WARNING_MISMATCH,
  EMHEAP_WARNING_CODE_MOVED,
  EMHEAP_WARNING_BAD_FREE,
  EMHEAP_WARNING_BAD_HEAP_FREE,
  EMHEAP_WARNING_HEAP_OVERLAP,
  EMHEAP_WARNING_UNKNOWN_HEAP,
  EMHEAP_WARNING_NO_ROOM_FOR_HEAP,
  EMHEAP_WARNING_LOST_MARK,
  EMHEAP_WARNING_SLOW_CALLERS,
  EMHEAP_WARNING_NO_RECORDING,
  EMHEAP_WARNING_COUNT
} emheap_warning;

// The caller of these two holds no lock.

// Prints the warnings that have been raised and not yet printed.
void emheap_print_warnings(void);

// Counts a misuse, and prints its warning if that is new.
void emheap_report_misuse(emheap_warning warning);

// The caller of the rest holds the global lock.

static inline void emheap_raise_warning(emheap_warning warning) {
  emheap_state.warnings |= 1U << warning;
}

// For the slow path of emheap_unlock_and_warn. Both have a bit for each warning.
extern uint32_t emheap_printed_warnings;
void emheap_unlock_and_print(uint32_t raised);

// Releases the global lock, and then prints any new warning. The tables must be consistent.
EMHEAP_ALWAYS_INLINE void emheap_unlock_and_warn(void) {
  const emheap_profile *profile = &emheap_state.profile;
  uint32_t raised = profile->placeholders_used | emheap_state.warnings |
                    (uint32_t)(profile->untracked_blocks > 0) << EMHEAP_WARNING_UNTRACKED |
                    (uint32_t)emheap_lock_was_abandoned << EMHEAP_WARNING_INTERRUPTED;
  if (raised == emheap_printed_warnings) {
    emheap_unlock();
  } else {
    emheap_unlock_and_print(raised);
  }
}

#endif
