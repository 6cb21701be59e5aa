#include "track/tracker.h"

#include "track/current_stack.h"
#include "track/out_of_memory.h"
#include "track/warnings.h"
#include "track/watch.h"

EMHEAP_HOT emheap_live_heap *heap_of(uint32_t shard) { return &emheap_state.shards[shard].heap; }

EMHEAP_HOT void put_in(emheap_thread *thread, void *block, size_t size) {
  emheap_place place = emheap_place_of(emheap_current_node(thread));
  emheap_live_heap *heap = heap_of(place.shard);
  emheap_lock_shard(place.shard);
  // A block that is still in the table was freed by a call that has no hook, such as mi_free.
  emheap_addition result = emheap_live_add(heap, (uintptr_t)block, size, place.row);
  thread->latest_serial = heap->serial;
  emheap_unlock_shard(place.shard);
  if (EMHEAP_SHARDS > 1) {
    thread->shard = place.shard;
  }
  if (result == EMHEAP_UNTRACKED) {
    emheap_warn_of_news();
  }
}

EMHEAP_HOT void add(void *block, size_t size) {
  emheap_thread *thread = emheap_this_thread();
  if (!thread->started) {
    emheap_started_thread();
  }
  uintptr_t depth = (uintptr_t)__builtin_frame_address(0);
  if (depth < thread->stack_watermark) {
    thread->stack_watermark = depth;
  }
  if (EMHEAP_SHARDS > 1) {
    thread->stack_pointer = depth;
  }
  uint64_t sample_interval = emheap_state.profile.sample_interval;
  if (!sample_interval || emheap_sampler_takes(&thread->sampler, size, sample_interval)) {
    put_in(thread, block, size);
  } else {
    thread->latest_serial = 0;
  }
  emheap_watch(thread, size);
}

void emheap_track_allocation(void *block, size_t size) {
  if (block) {
    add(block, size);
  } else {
    emheap_report_failure(size);
  }
}

// A block's own chain cannot be empty, whatever other threads are doing. So this needs no lock.
EMHEAP_HOT bool is_surely_elsewhere(const emheap_live_heap *heap, void *block) {
  const uint32_t *chain = emheap_blocks_find_chain(&heap->blocks, (uintptr_t)block);
  return !chain || !*chain;
}

// Returns the block's record and shard as one number, or 0.
EMHEAP_HOT uint32_t take_out(void *block, bool retire) {
  // First, because the allocator's own code may be stamped and need this worker's slots.
  emheap_thread *thread = emheap_this_thread();
  if (!block) {
    return 0;
  }
  for (uint32_t tried = 0; tried < EMHEAP_SHARDS; tried++) {
    uint32_t shard = (thread->shard + tried) % EMHEAP_SHARDS;
    emheap_live_heap *heap = heap_of(shard);
    if (EMHEAP_SHARDS > 1 && is_surely_elsewhere(heap, block)) {
      continue;
    }
    emheap_lock_shard(shard);
    uint32_t id = emheap_live_detach(heap, (uintptr_t)block);
    if (id && retire) {
      emheap_live_retire(heap, id, thread->latest_serial);
    }
    emheap_unlock_shard(shard);
    if (id) {
      return id * EMHEAP_SHARDS + shard;
    }
  }
  if (!emheap_state.profile.sample_interval) {
    emheap_warn_of_unknown_block(heap_of(0));
  }
  return 0;
}

void emheap_track_free(void *block) { take_out(block, true); }

uint32_t emheap_track_detach(void *block) { return take_out(block, false); }

void emheap_track_reallocation_to_nothing(uint32_t detached) {
  emheap_thread *thread = emheap_this_thread();
  uint32_t shard = (detached ? detached : thread->shard) % EMHEAP_SHARDS;
  emheap_lock_shard(shard);
  emheap_state.shards[shard].realloc_calls++;
  if (detached) {
    emheap_live_retire(heap_of(shard), detached / EMHEAP_SHARDS, thread->latest_serial);
  }
  emheap_unlock_shard(shard);
}

void emheap_track_reallocation(uint32_t detached, void *block, size_t size) {
  emheap_track_reallocation_to_nothing(detached);
  add(block, size);
}

void emheap_track_failed_reallocation(uint32_t detached, void *old_block, size_t size) {
  if (detached) {
    uint32_t shard = detached % EMHEAP_SHARDS;
    emheap_lock_shard(shard);
    emheap_live_reattach(heap_of(shard), (uintptr_t)old_block, detached / EMHEAP_SHARDS);
    emheap_unlock_shard(shard);
  }
  emheap_report_failure(size);
}
