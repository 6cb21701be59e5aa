#include "track/tracker.h"

#include "track/current_stack.h"
#include "track/out_of_memory.h"
#include "track/warnings.h"
#include "track/watch.h"

EMHEAP_HOT emheap_live_heap *heap_of(uint32_t shard) { return &emheap_state.shards[shard].heap; }

EMHEAP_HOT uint32_t shard_of(const emheap_ledger_row *row) {
  return EMHEAP_SHARDS > 1 && row ? row->shard : 0;
}

// With the shard's lock, which this releases.
EMHEAP_HOT void finish_adding(emheap_thread *thread, uint32_t shard) {
  thread->latest_serial = heap_of(shard)->serial;
  emheap_unlock_shard(shard);
  if (EMHEAP_SHARDS > 1) {
    thread->shard = shard;
  }
}

// The prefix keeps it out of stacks where there is no site table.
__attribute__((noinline)) static void emheap_add_slowly(void *block, size_t size) {
  emheap_thread *thread = emheap_started_thread();
  uint64_t sample_interval = emheap_state.profile.sample_interval;
  thread->latest_serial = 0;
  if (!sample_interval || emheap_sampler_takes(&thread->sampler, size, sample_interval)) {
    emheap_ledger_row *row = emheap_current_row(thread);
    emheap_lock_shard(shard_of(row));
    // A block that is still in the table was freed by a call that has no hook, such as mi_free.
    emheap_addition result = emheap_live_add(heap_of(shard_of(row)), (uintptr_t)block, size, row);
    finish_adding(thread, shard_of(row));
    if (result == EMHEAP_UNTRACKED) {
      emheap_warn_of_news();
    }
  }
  emheap_watch(thread, size);
}

EMHEAP_HOT bool try_to_add(emheap_thread *thread, void *block, size_t size) {
  emheap_ledger_row *row = emheap_recent_row(thread, emheap_shadow_top());
  if (!row) {
    return false;
  }
  uint32_t shard = shard_of(row);
  emheap_lock_shard(shard);
  bool added = emheap_live_try_to_add(heap_of(shard), (uintptr_t)block, size, row);
  finish_adding(thread, shard);
  return added;
}

EMHEAP_HOT bool try_to_pass_over(emheap_thread *thread, size_t size) {
  thread->latest_serial = 0;
  return emheap_sampler_passes(&thread->sampler, size);
}

__attribute__((noinline)) void emheap_track_allocation(void *block, size_t size) {
  if (!block) {
    emheap_report_failure(size);
    return;
  }
  emheap_thread *thread = emheap_this_thread();
  uintptr_t depth = emheap_stack_pointer();
  if (depth < thread->stack_watermark) {
    thread->stack_watermark = depth;
  }
  if (EMHEAP_SHARDS > 1) {
    thread->stack_pointer = depth;
  }
  if (thread->is_usual ? try_to_add(thread, block, size) : try_to_pass_over(thread, size)) {
    emheap_watch(thread, size);
  } else {
    emheap_add_slowly(block, size);
  }
}

// A block's own chain cannot be empty, whatever other threads are doing. So this needs no lock.
EMHEAP_HOT bool is_surely_elsewhere(const emheap_live_heap *heap, void *block) {
  emheap_address_page *page = emheap_page_of(&heap->blocks, (uintptr_t)block);
  return !page || !*emheap_chain_in(page, (uintptr_t)block);
}

EMHEAP_HOT emheap_block *take_out(void *block, bool retire) {
  // First, because the allocator's own code may be stamped and need this worker's slots.
  emheap_thread *thread = emheap_this_thread();
  if (!block) {
    return NULL;
  }
  for (uint32_t tried = 0; tried < EMHEAP_SHARDS; tried++) {
    uint32_t shard = (thread->shard + tried) % EMHEAP_SHARDS;
    emheap_live_heap *heap = heap_of(shard);
    if (EMHEAP_SHARDS > 1 && is_surely_elsewhere(heap, block)) {
      continue;
    }
    emheap_lock_shard(shard);
    emheap_block *record = emheap_live_detach(heap, (uintptr_t)block);
    if (record && retire) {
      emheap_live_retire_inline(heap, (uintptr_t)block, record, thread->latest_serial);
    }
    emheap_unlock_shard(shard);
    if (record) {
      return record;
    }
  }
  if (!emheap_state.profile.sample_interval) {
    emheap_warn_of_unknown_block(heap_of(0));
  }
  return NULL;
}

void emheap_track_free(void *block) { take_out(block, true); }

emheap_block *emheap_track_detach(void *block) { return take_out(block, false); }

void emheap_track_reallocation_to_nothing(emheap_block *detached, const void *old_block) {
  emheap_thread *thread = emheap_this_thread();
  uint32_t shard = detached ? shard_of(detached->row) : thread->shard % EMHEAP_SHARDS;
  emheap_lock_shard(shard);
  emheap_state.shards[shard].realloc_calls++;
  if (detached) {
    emheap_live_retire_inline(heap_of(shard), (uintptr_t)old_block, detached,
                              thread->latest_serial);
  }
  emheap_unlock_shard(shard);
}

void emheap_track_reallocation(emheap_block *detached, const void *old_block, void *block,
                               size_t size) {
  emheap_track_reallocation_to_nothing(detached, old_block);
  emheap_track_allocation(block, size);
}

void emheap_track_failed_reallocation(emheap_block *detached, void *old_block, size_t size) {
  if (detached) {
    uint32_t shard = shard_of(detached->row);
    emheap_lock_shard(shard);
    emheap_live_reattach(heap_of(shard), (uintptr_t)old_block, detached);
    emheap_unlock_shard(shard);
  }
  emheap_report_failure(size);
}
