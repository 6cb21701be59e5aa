// Checks that the hooks run now and then, because JS timers never fire during a long call into
// wasm: whether the heap has grown, an automatic snapshot is due, or the live bytes have passed the
// limit.
#ifndef EMHEAP_RUNTIME_API_PERIODIC_CHECKS_H
#define EMHEAP_RUNTIME_API_PERIODIC_CHECKS_H

#include "runtime/state/state.h"
#include "runtime/threads/thread.h"

// The time between automatic snapshots. 0 turns them off.
void emheap_set_snapshot_interval(double milliseconds);

// Arms the "limit" event, which fires once. 0 disarms it.
void emheap_set_live_limit(double bytes);

// `request` is the size of the allocation that has just been made, or 0. The caller holds no lock.
void emheap_run_periodic_checks(emheap_thread *thread, size_t request);

// Call one of these two once after each allocation. The first is for a block that sampling has
// skipped, which cannot take the live bytes past the limit.

EMHEAP_ALWAYS_INLINE bool emheap_countdown_has_ended(emheap_thread *thread) {
  return --thread->allocations_until_checks < 0;
}

EMHEAP_ALWAYS_INLINE bool emheap_periodic_checks_are_due(emheap_thread *thread) {
  return emheap_countdown_has_ended(thread) || emheap_malloc_usage()->live > emheap_state.limit;
}

#endif
