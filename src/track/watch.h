// What is looked at now and then from the hooks, because timers never fire during a long call into
// wasm: the clock for `interval`, the memory's size and the limit on live bytes.
#ifndef EMHEAP_WATCH_H
#define EMHEAP_WATCH_H

#include "track/runtime.h"
#include "track/thread.h"

// 0 turns either off. The limit is met once, and must then be set again.
void emheap_watch_interval(double milliseconds);
void emheap_watch_limit(double bytes);

// `request` is the size of the allocation that has just been made, if there is one.
void emheap_look_around(emheap_thread *thread, size_t request);

// Ask after each allocation, with no lock held.
EMHEAP_HOT bool emheap_is_time_to_look(emheap_thread *thread) {
  return --thread->countdown < 0 || emheap_state.profile.ledger.heaps[0].live > emheap_state.limit;
}

#endif
