// The tracker's functions that are not inlined: all that fast_path.h does not deal with.
#include "runtime/hooks/tracker.h"

#include "runtime/hooks/fast_path.h"
#include "runtime/inspect/bad_frees.h"
#include "runtime/inspect/out_of_memory.h"
#include "runtime/state/program_break.h"
#include "runtime/state/warnings.h"

static void add(emheap_thread *thread, void *block, size_t size, emheap_stack_stats *stack) {
  uint32_t shard = emheap_shard_of(stack);
  if (!emheap_lock_shard(shard)) {
    return;
  }
  // A block that is still in the table was freed by a call that has no hook, such as mi_free.
  emheap_add_result result = emheap_live_add(emheap_heap_of(shard), (uintptr_t)block, size, stack);
  emheap_set_latest_block(thread, shard);
  if (!EMHEAP_MINIMAL && result != EMHEAP_UNTRACKED) {
    emheap_watch_if_chosen(thread, emheap_heap_of(shard), (uintptr_t)block, stack);
  }
  emheap_unlock_shard(shard);
  if (result == EMHEAP_UNTRACKED) {
    emheap_print_warnings();
  }
}

EMHEAP_ALWAYS_INLINE void track_failure(size_t size) {
  if (emheap_enter()) {
    emheap_report_failure(size);
  } else if (emheap_this_thread()->refused_sbrk) {
    emheap_real_sbrk(emheap_this_thread()->refused_sbrk); // The app must still abort.
  }
}

__attribute__((noinline)) void emheap_track_allocation_slow(void *block, size_t size,
                                                            emheap_slot *top, emheap_leaf leaf,
                                                            bool is_counted) {
  if (!block) {
    track_failure(size);
    return;
  }
  emheap_thread *thread = emheap_enter();
  if (!thread) {
    return;
  }
  uint64_t sample_interval = emheap_state.profile.sample_interval;
  if (!thread->is_recording && !emheap_state.is_waiting) {
    emheap_begin_recording(thread);
  }
  if (!is_counted && thread->is_recording &&
      (!sample_interval || emheap_sampler_takes(&thread->sampler, size, sample_interval))) {
    add(thread, block, size,
        !EMHEAP_MINIMAL && top && top < thread->limit
            ? emheap_current_stack_cached(thread, top, leaf)
            : emheap_current_stack(thread));
  }
  if (is_counted || emheap_periodic_checks_are_due(thread)) {
    emheap_run_periodic_checks(thread, size);
  }
}

__attribute__((noinline)) void emheap_track_allocation(void *block, size_t size) {
  emheap_track_allocation_inline(block, size, EMHEAP_LEAF_IS_STAMPED);
}

// Finds the block in whichever shard has it, the thread's own first, and detaches its entry.
EMHEAP_ALWAYS_INLINE emheap_block_entry *detach(void *block, bool count_as_freed) {
  emheap_thread *thread = block ? emheap_enter() : NULL;
  if (!thread) {
    return NULL;
  }
  uintptr_t address = (uintptr_t)block;
  for (uint32_t tried = 0; tried < EMHEAP_SHARDS; tried++) {
    uint32_t shard = (thread->shard + tried) % EMHEAP_SHARDS;
    emheap_live_heap *heap = emheap_heap_of(shard);
    uint64_t in_table = emheap_table_address(&heap->blocks, address);
    if (EMHEAP_SHARDS > 1 &&
        emheap_is_surely_absent(emheap_page_of(&heap->blocks, in_table), in_table)) {
      continue;
    }
    if (!emheap_lock_shard(shard)) {
      return NULL;
    }
    emheap_block_entry *entry = emheap_live_detach(heap, address);
    const emheap_stack_stats *watched = entry && entry->tag & EMHEAP_WATCHED ? entry->stack : NULL;
    uint64_t serial = heap->serial;
    if (entry && count_as_freed) {
      emheap_live_free(heap, address, entry, thread->latest_serial);
    }
    emheap_unlock_shard(shard);
    if (!EMHEAP_MINIMAL && watched) {
      emheap_note_watched_free(thread, address, watched, serial);
    }
    if (entry) {
      return entry;
    }
  }
  if (!EMHEAP_MINIMAL && !emheap_state.profile.sample_interval) {
    emheap_report_unknown_block(thread, emheap_heap_of(0), address);
  }
  return NULL;
}

__attribute__((noinline)) void emheap_track_free_slow(void *block) { detach(block, true); }

__attribute__((noinline)) void emheap_track_sampled_free(void *block) { detach(block, true); }

void emheap_track_free(void *block) { emheap_track_free_inline(block); }

emheap_block_entry *emheap_track_detach(void *block) { return detach(block, false); }

void emheap_track_reallocation_to_nothing(emheap_block_entry *detached, const void *old_block) {
  emheap_thread *thread = emheap_this_thread();
  uint32_t shard = detached ? emheap_shard_of(detached->stack) : thread->shard % EMHEAP_SHARDS;
  if (emheap_state.is_waiting || !emheap_enter() || !emheap_lock_shard(shard)) {
    return;
  }
  emheap_state.shards[shard].realloc_calls++;
  if (detached) {
    emheap_live_free(emheap_heap_of(shard), (uintptr_t)old_block, detached, thread->latest_serial);
  }
  emheap_unlock_shard(shard);
}

void emheap_track_reallocation(emheap_block_entry *detached, const void *old_block, void *block,
                               size_t size) {
  emheap_thread *thread = emheap_this_thread();
  if (thread->grown_bytes && detached && block != old_block) {
    thread->copied_bytes = (size_t)emheap_block_size(detached);
  }
  if (detached || EMHEAP_SHARDS > 1) {
    emheap_track_reallocation_to_nothing(detached, old_block);
  } else {
    emheap_state.shards[0].realloc_calls += !emheap_state.is_waiting;
  }
  emheap_track_allocation_inline(block, size, EMHEAP_LEAF_IS_STAMPED);
}

void emheap_track_failed_reallocation(emheap_block_entry *detached, void *old_block, size_t size) {
  uint32_t shard = detached ? emheap_shard_of(detached->stack) : 0;
  if (detached && emheap_lock_shard(shard)) {
    emheap_live_reattach(emheap_heap_of(shard), (uintptr_t)old_block, detached);
    emheap_unlock_shard(shard);
  }
  track_failure(size);
}
