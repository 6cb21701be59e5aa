// The fast paths of an allocation and of a free. A call costs about as much as a table lookup, so
// malloc and free inline these. Every other case goes to one call of slow_path.c, at the end.
#ifndef EMHEAP_RUNTIME_HOOKS_FAST_PATH_H
#define EMHEAP_RUNTIME_HOOKS_FAST_PATH_H

#include "runtime/api/periodic_checks.h"
#include "runtime/hooks/allocator.h"
#include "runtime/hooks/tracker.h"
#include "runtime/startup/startup.h"
#include "runtime/unwind/current_stack.h"

// `top` is NULL unless the fast path has read it. `is_counted` says that the fast path has dealt
// with the block, and only the periodic checks are due.
void emheap_track_allocation_slow(void *block, size_t size, emheap_slot *top, emheap_leaf leaf,
                                  bool is_counted);
void emheap_track_free_slow(void *block);

// The same, for a build that samples. No free's stack is captured there, and by this name the
// rewriter knows that functions which only free may be inlined and folded.
void emheap_track_sampled_free(void *block);

EMHEAP_ALWAYS_INLINE emheap_live_heap *emheap_heap_of(uint32_t shard) {
  return &emheap_state.shards[shard].heap;
}

// The shard that holds a stack's blocks.
EMHEAP_ALWAYS_INLINE uint32_t emheap_shard_of(const emheap_stack_stats *stack) {
  return EMHEAP_SHARDS > 1 && stack ? stack->shard : 0;
}

// Makes the shard's newest block the thread's latest. The caller holds the shard's lock.
EMHEAP_ALWAYS_INLINE void emheap_set_latest_block(emheap_thread *thread, uint32_t shard) {
  thread->latest_serial = emheap_heap_of(shard)->serial;
  if (EMHEAP_SHARDS > 1) {
    thread->shard = shard;
  }
}

// False, with nothing counted, if the block table must first grow, or drop a stale entry.
EMHEAP_ALWAYS_INLINE bool emheap_try_to_add(emheap_thread *thread, uintptr_t address, size_t size,
                                            emheap_stack_stats *stack) {
  uint32_t shard = emheap_shard_of(stack);
  emheap_live_heap *heap = emheap_heap_of(shard);
  if (!emheap_lock_shard(shard)) {
    return false;
  }
  emheap_address_page *page = emheap_page_of(&heap->blocks, address);
  bool fits = page && !(emheap_has_unhooked_free && *emheap_link_to(page, address)) &&
              emheap_has_entry_for(&heap->blocks, page, address);
  if (fits) {
    emheap_live_insert(heap, emheap_malloc_usage(), page, address, size, stack,
                       (emheap_weight){size, 1});
    emheap_set_latest_block(thread, shard);
  }
  emheap_unlock_shard(shard);
  return fits;
}

// Deals with a block whose stack is in the stack cache, with one that sampling skips, and with any
// before a late start.
EMHEAP_ALWAYS_INLINE void emheap_track_allocation_inline(void *block, size_t size,
                                                         emheap_leaf leaf) {
  emheap_thread *thread = emheap_this_thread();
  uintptr_t c_stack_pointer = emheap_stack_pointer();
  if (c_stack_pointer < thread->c_stack_watermark) {
    thread->c_stack_watermark = c_stack_pointer;
  }
  if (EMHEAP_SHARDS > 1) {
    thread->c_stack_pointer = c_stack_pointer;
  }
  emheap_slot *top = NULL;
  bool is_counted = false;
  if (!EMHEAP_ONLY_SAMPLES && thread->has_fast_path) {
    top = emheap_shadow_top();
    emheap_stack_stats *stack = top < thread->fast_path_limit
                                    ? emheap_cache_lookup(emheap_cache_probe_for(thread, top, leaf))
                                    : NULL;
    is_counted = block && stack && emheap_try_to_add(thread, (uintptr_t)block, size, stack);
  } else if (block) {
    thread->latest_serial = 0;
    is_counted = (EMHEAP_ONLY_SAMPLES && emheap_sampler_skips(&thread->sampler, size)) ||
                 emheap_state.is_waiting;
  }
  if (!is_counted || (EMHEAP_ONLY_SAMPLES ? emheap_countdown_has_ended(thread)
                                          : emheap_periodic_checks_are_due(thread))) {
    emheap_track_allocation_slow(block, size, top, leaf, is_counted);
  }
}

// Needs no lock: the chain of a block that is live cannot be empty, whatever other threads do.
EMHEAP_ALWAYS_INLINE bool emheap_is_surely_absent(emheap_address_page *page, uint64_t address) {
  return !page || !*emheap_chain_in(page, address);
}

// Whether the build samples, and surely has skipped this live block. This needs no lock either.
EMHEAP_ALWAYS_INLINE bool emheap_was_skipped(uintptr_t address) {
  uint8_t count = !EMHEAP_ONLY_SAMPLES;
  for (uint32_t shard = 0; EMHEAP_ONLY_SAMPLES && shard < EMHEAP_SHARDS; shard++) {
    count |= *emheap_filter_count(&emheap_filters[shard], address);
  }
  return count == 0;
}

// Deals with a block that sampling skipped. Without sampling, deals with a block that is in the
// thread's own shard, is younger than the last mark and is not watched. False, with nothing done,
// for any other.
EMHEAP_ALWAYS_INLINE bool emheap_try_to_remove(emheap_thread *thread, uintptr_t address) {
  uint32_t shard = thread->shard % EMHEAP_SHARDS;
  emheap_live_heap *heap = emheap_heap_of(shard);
  if (EMHEAP_ONLY_SAMPLES) {
    return emheap_was_skipped(address);
  }
  emheap_address_page *page = emheap_page_of(&heap->blocks, address);
  if (emheap_is_surely_absent(page, address)) {
    return EMHEAP_SHARDS == 1 && emheap_state.starts_late;
  }
  if (!emheap_lock_shard(shard)) {
    return false;
  }
  emheap_chain *link = emheap_link_to(page, address);
  bool is_simple =
      *link && emheap_is_unwatched_and_after(*link, emheap_state.profile.ages.last_mark_serial);
  if (is_simple) {
    emheap_block_entry *entry = emheap_unlink_entry(link);
    emheap_live_release(heap, emheap_malloc_usage(), emheap_free_list_in(page, address), entry,
                        thread->latest_serial, (emheap_weight){emheap_block_size(entry), 1});
  }
  emheap_unlock_shard(shard);
  return is_simple;
}

// This always gets the thread, and so starts a new worker, before the allocator's free runs. That
// code may be stamped, and then needs the worker's shadow stack.
EMHEAP_ALWAYS_INLINE void emheap_track_free_inline(void *block) {
  if (!emheap_try_to_remove(emheap_this_thread(), (uintptr_t)block)) {
    (EMHEAP_ONLY_SAMPLES ? emheap_track_sampled_free : emheap_track_free_slow)(block);
  }
}

#endif
