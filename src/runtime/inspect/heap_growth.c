#include "runtime/inspect/heap_growth.h"

#include "runtime/state/state.h"
#include "runtime/unwind/current_stack.h"

void emheap_charge_growth(emheap_thread *thread, size_t request) {
  emheap_profile *profile = &emheap_state.profile;
  uint32_t stack = thread->grown_bytes ? thread->growing_stack : 0;
  if (thread->grown_bytes && !stack && profile->ready) {
    const emheap_stack_stats *current = emheap_current_stack(thread);
    stack = current ? current->id : 0;
  }
  emheap_memory_growth growth = {.request = stack ? request : 0, .stack = stack};
  if (!emheap_lock()) {
    return;
  }
  if (stack) {
    uint64_t *effects = emheap_heap_effects_of(profile, stack)->now;
    effects[EMHEAP_GROWN_BYTES] += thread->grown_bytes;
    effects[EMHEAP_GROWN_TIMES]++;
    if (request > effects[EMHEAP_LARGEST_REQUEST]) {
      effects[EMHEAP_LARGEST_REQUEST] = request;
    }
  }
  growth.before = emheap_state.known_memory_size;
  growth.after = emheap_state.known_memory_size = emheap_memory_size();
  if (growth.after > growth.before) {
    growth.microseconds = emheap_microseconds();
    emheap_profile_add_growth(profile, growth);
  }
  emheap_unlock();
  thread->grown_bytes = 0;
  thread->growing_stack = 0;
  if (growth.after > growth.before) {
    emheap_js_memory_grew((double)growth.before, (double)growth.after);
  }
}
