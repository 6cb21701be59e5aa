#include "track/tracker.h"

#include "track/out_of_memory.h"
#include "track/usual.h"
#include "track/warnings.h"

static void add(emheap_thread *thread, void *block, size_t size, emheap_ledger_row *row) {
  uint32_t shard = emheap_shard_of(row);
  emheap_lock_shard(shard);
  // A block that is still in the table was freed by a call that has no hook, such as mi_free.
  emheap_addition result = emheap_live_add(emheap_heap_of(shard), (uintptr_t)block, size, row);
  emheap_note_latest(thread, shard);
  emheap_unlock_shard(shard);
  if (result == EMHEAP_UNTRACKED) {
    emheap_warn_of_news();
  }
}

__attribute__((noinline)) void emheap_track_unusual_allocation(void *block, size_t size,
                                                               emheap_slot *top, emheap_seed seed,
                                                               bool is_counted) {
  if (!block) {
    emheap_report_failure(size);
    return;
  }
  emheap_thread *thread = emheap_started_thread();
  uint64_t sample_interval = emheap_state.profile.sample_interval;
  if (!is_counted &&
      (!sample_interval || emheap_sampler_takes(&thread->sampler, size, sample_interval))) {
    add(thread, block, size,
        top && top < thread->limit ? emheap_recent_row(thread, top, seed)
                                   : emheap_current_row(thread));
  }
  if (is_counted || emheap_is_time_to_look(thread)) {
    emheap_look_around(thread, size);
  }
}

__attribute__((noinline)) void emheap_track_allocation(void *block, size_t size) {
  emheap_track_allocation_inline(block, size, EMHEAP_HOOK_IS_ON_TOP);
}

EMHEAP_HOT emheap_block *take_out(void *block, bool retire) {
  emheap_thread *thread = emheap_this_thread();
  if (!block) {
    return NULL;
  }
  uintptr_t address = (uintptr_t)block;
  for (uint32_t tried = 0; tried < EMHEAP_SHARDS; tried++) {
    uint32_t shard = (thread->shard + tried) % EMHEAP_SHARDS;
    emheap_live_heap *heap = emheap_heap_of(shard);
    if (EMHEAP_SHARDS > 1 &&
        emheap_is_surely_absent(emheap_page_of(&heap->blocks, address), address)) {
      continue;
    }
    emheap_lock_shard(shard);
    emheap_block *record = emheap_live_detach(heap, address);
    if (record && retire) {
      emheap_live_retire(heap, address, record, thread->latest_serial);
    }
    emheap_unlock_shard(shard);
    if (record) {
      return record;
    }
  }
  if (!emheap_state.profile.sample_interval) {
    emheap_warn_of_unknown_block(emheap_heap_of(0));
  }
  return NULL;
}

__attribute__((noinline)) void emheap_track_unusual_free(void *block) { take_out(block, true); }

void emheap_track_free(void *block) { emheap_track_free_inline(block); }

emheap_block *emheap_track_detach(void *block) { return take_out(block, false); }

void emheap_track_reallocation_to_nothing(emheap_block *detached, const void *old_block) {
  emheap_thread *thread = emheap_this_thread();
  uint32_t shard = detached ? emheap_shard_of(detached->row) : thread->shard % EMHEAP_SHARDS;
  emheap_lock_shard(shard);
  emheap_state.shards[shard].realloc_calls++;
  if (detached) {
    emheap_live_retire(emheap_heap_of(shard), (uintptr_t)old_block, detached,
                       thread->latest_serial);
  }
  emheap_unlock_shard(shard);
}

void emheap_track_reallocation(emheap_block *detached, const void *old_block, void *block,
                               size_t size) {
  emheap_track_reallocation_to_nothing(detached, old_block);
  emheap_track_allocation_inline(block, size, EMHEAP_HOOK_IS_ON_TOP);
}

void emheap_track_failed_reallocation(emheap_block *detached, void *old_block, size_t size) {
  if (detached) {
    uint32_t shard = emheap_shard_of(detached->row);
    emheap_lock_shard(shard);
    emheap_live_reattach(emheap_heap_of(shard), (uintptr_t)old_block, detached);
    emheap_unlock_shard(shard);
  }
  emheap_report_failure(size);
}
