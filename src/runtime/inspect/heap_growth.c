#include "runtime/inspect/heap_growth.h"

#include "runtime/state/state.h"
#include "runtime/unwind/current_stack.h"

// The caller holds the global lock. The new block is counted as live by now, and the old one is
// not.
static void note_moving_realloc(emheap_moving_realloc moved) {
  emheap_profile *profile = &emheap_state.profile;
  int64_t live = emheap_malloc_usage()->live;
  moved.held_bytes =
      moved.old_size + emheap_profile_round(profile, 0, live > 0 ? (uint64_t)live : 0);
  if (moved.held_bytes > profile->moving_realloc.held_bytes) {
    profile->moving_realloc = moved;
  }
}

// An allocator may grow its heap a page at a time. Where each stack costs a capture, a sampled
// build therefore lets the growth add up to the distance between samples.
static bool is_worth_a_stack(const emheap_thread *thread) {
  return thread->mode != EMHEAP_STACKS_ENGINE ||
         emheap_memory_size() > emheap_state.known_memory_size ||
         thread->uncharged_bytes >= emheap_state.profile.sample_interval;
}

void emheap_charge_growth(emheap_thread *thread, size_t request) {
  emheap_profile *profile = &emheap_state.profile;
  if (EMHEAP_MINIMAL) {
    thread->grown_bytes = 0; // Only a recording says which stacks have grown the heap.
  }
  uint32_t stack = thread->grown_bytes ? thread->growing_stack : 0;
  thread->uncharged_bytes += thread->is_recording || stack ? thread->grown_bytes : 0;
  if (thread->grown_bytes && !stack && thread->is_recording && is_worth_a_stack(thread)) {
    const emheap_stack_stats *current = emheap_current_stack(thread);
    stack = current ? current->id : 0;
  }
  emheap_memory_growth growth = {.request = stack ? request : 0, .stack = stack};
  if (!emheap_lock()) {
    return;
  }
  if (stack) {
    uint64_t *effects = emheap_heap_effects_of(profile, stack)->now;
    effects[EMHEAP_GROWN_BYTES] += thread->uncharged_bytes;
    thread->uncharged_bytes = 0;
    effects[EMHEAP_GROWN_TIMES]++;
    if (request > effects[EMHEAP_LARGEST_REQUEST]) {
      effects[EMHEAP_LARGEST_REQUEST] = request;
    }
  }
  if (stack && thread->copied_bytes) {
    note_moving_realloc((emheap_moving_realloc){
        .old_size = thread->copied_bytes, .new_size = request, .stack = stack});
  }
  growth.before = emheap_state.known_memory_size;
  growth.after = emheap_state.known_memory_size = emheap_memory_size();
  if (!EMHEAP_MINIMAL && growth.after > growth.before) {
    growth.microseconds = emheap_microseconds();
    emheap_profile_add_growth(profile, growth);
  }
  emheap_unlock();
  thread->grown_bytes = 0;
  thread->growing_stack = 0;
  thread->copied_bytes = 0;
  if (growth.after > growth.before) {
    emheap_js_memory_grew((double)growth.before, (double)growth.after);
  }
}
