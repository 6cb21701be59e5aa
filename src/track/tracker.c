#include "track/tracker.h"

#include "track/current_stack.h"
#include "track/lock.h"
#include "track/out_of_memory.h"
#include "track/warnings.h"

EMHEAP_HOT void add(void *block, size_t size) {
  emheap_thread *thread = emheap_this_thread();
  emheap_live_heap *heap = &emheap_state.heap;
  if (!thread->started) {
    emheap_started_thread();
  }
  uintptr_t depth = (uintptr_t)__builtin_frame_address(0);
  if (depth < thread->stack_watermark) {
    thread->stack_watermark = depth;
  }
  if (heap->sample_interval &&
      !emheap_sampler_takes(&thread->sampler, size, heap->sample_interval)) {
    thread->latest_serial = 0;
    return;
  }
  emheap_lock();
  // A block that is still in the table was freed by a call that has no hook, such as mi_free.
  emheap_live_add(heap, (uintptr_t)block, size, emheap_current_node(thread));
  thread->latest_serial = heap->serial;
  emheap_unlock_and_warn();
}

void emheap_track_allocation(void *block, size_t size) {
  if (block) {
    add(block, size);
  } else {
    emheap_report_failure(size);
  }
}

// A block that was not sampled is nearly always alone in its chain, and then needs no lock.
EMHEAP_HOT bool is_surely_unsampled(void *block) {
  const emheap_live_heap *heap = &emheap_state.heap;
  if (!heap->sample_interval) {
    return false;
  }
  const uint32_t *chain = emheap_blocks_find_chain(&heap->blocks, (uintptr_t)block);
  return !chain || !*chain;
}

EMHEAP_HOT uint32_t take_out(void *block, bool retire) {
  // First, because the allocator's own code may be stamped and need this worker's slots.
  emheap_thread *thread = emheap_this_thread();
  if (!block || is_surely_unsampled(block)) {
    return 0;
  }
  emheap_live_heap *heap = &emheap_state.heap;
  emheap_lock();
  uint32_t id = emheap_live_detach(heap, (uintptr_t)block);
  if (!id) {
    emheap_note_unknown_block(heap);
    emheap_unlock_and_warn();
    return 0;
  }
  if (retire) {
    emheap_live_retire(heap, id, thread->latest_serial);
  }
  emheap_unlock();
  return id;
}

void emheap_track_free(void *block) { take_out(block, true); }

uint32_t emheap_track_detach(void *block) { return take_out(block, false); }

void emheap_track_reallocation_to_nothing(uint32_t detached) {
  emheap_thread *thread = emheap_this_thread();
  emheap_lock();
  emheap_state.realloc_calls++;
  if (detached) {
    emheap_live_retire(&emheap_state.heap, detached, thread->latest_serial);
  }
  emheap_unlock();
}

void emheap_track_reallocation(uint32_t detached, void *block, size_t size) {
  emheap_track_reallocation_to_nothing(detached);
  add(block, size);
}

void emheap_track_failed_reallocation(uint32_t detached, void *old_block, size_t size) {
  if (detached) {
    emheap_lock();
    emheap_live_reattach(&emheap_state.heap, (uintptr_t)old_block, detached);
    emheap_unlock();
  }
  emheap_report_failure(size);
}
