// The usual course of an allocation and of a free. A call costs the engine about as much as a table
// lookup, so malloc and free have these inlined. All that is unusual goes to one call at the end.
#ifndef EMHEAP_USUAL_H
#define EMHEAP_USUAL_H

#include "track/allocator.h"
#include "track/current_stack.h"
#include "track/tracker.h"
#include "track/watch.h"

// `top` is NULL unless the stack has been looked up.
void emheap_track_unusual_allocation(void *block, size_t size, emheap_slot *top, emheap_seed seed,
                                     bool is_counted);
void emheap_track_unusual_free(void *block);

EMHEAP_HOT emheap_live_heap *emheap_heap_of(uint32_t shard) {
  return &emheap_state.shards[shard].heap;
}

EMHEAP_HOT uint32_t emheap_shard_of(const emheap_ledger_row *row) {
  return EMHEAP_SHARDS > 1 && row ? row->shard : 0;
}

// With the shard's lock.
EMHEAP_HOT void emheap_note_latest(emheap_thread *thread, uint32_t shard) {
  thread->latest_serial = emheap_heap_of(shard)->serial;
  if (EMHEAP_SHARDS > 1) {
    thread->shard = shard;
  }
}

// False, with nothing counted, if the table must first grow or be mended.
EMHEAP_HOT bool emheap_try_to_add(emheap_thread *thread, uintptr_t address, size_t size,
                                  emheap_ledger_row *row) {
  uint32_t shard = emheap_shard_of(row);
  emheap_live_heap *heap = emheap_heap_of(shard);
  emheap_lock_shard(shard);
  emheap_address_page *page = emheap_page_of(&heap->blocks, address);
  bool fits = page && !(emheap_can_free_unseen && *emheap_link_to(page, address)) &&
              emheap_has_record_for(&heap->blocks, page, address);
  if (fits) {
    emheap_live_enter(heap, emheap_state.profile.ledger.heaps, page, address, size, row,
                      (emheap_weight){size, 1});
    emheap_note_latest(thread, shard);
  }
  emheap_unlock_shard(shard);
  return fits;
}

EMHEAP_HOT void emheap_track_allocation_inline(void *block, size_t size, emheap_seed seed) {
  emheap_thread *thread = emheap_this_thread();
  uintptr_t depth = emheap_stack_pointer();
  if (depth < thread->stack_watermark) {
    thread->stack_watermark = depth;
  }
  if (EMHEAP_SHARDS > 1) {
    thread->stack_pointer = depth;
  }
  emheap_slot *top = NULL;
  bool is_counted = false;
  if (thread->is_usual) {
    top = emheap_shadow_top();
    emheap_ledger_row *row =
        top < thread->usual_limit ? emheap_recall(emheap_look_up(thread, top, seed)) : NULL;
    is_counted = block && row && emheap_try_to_add(thread, (uintptr_t)block, size, row);
  } else if (block) {
    thread->latest_serial = 0;
    is_counted = emheap_sampler_passes(&thread->sampler, size);
  }
  if (!is_counted || emheap_is_time_to_look(thread)) {
    emheap_track_unusual_allocation(block, size, top, seed, is_counted);
  }
}

// A block's own chain cannot be empty, whatever other threads are doing. So this needs no lock.
EMHEAP_HOT bool emheap_is_surely_absent(emheap_address_page *page, uintptr_t address) {
  return !page || !*emheap_chain_in(page, address);
}

// Deals with a block that sampling passed over, and with an exact one that is in the shard that
// this thread uses and is younger than the last mark. False, with nothing done, for any other.
EMHEAP_HOT bool emheap_try_to_remove(emheap_thread *thread, uintptr_t address) {
  uint32_t shard = thread->shard % EMHEAP_SHARDS;
  emheap_live_heap *heap = emheap_heap_of(shard);
  emheap_address_page *page = emheap_page_of(&heap->blocks, address);
  if (emheap_is_surely_absent(page, address)) {
    return EMHEAP_SHARDS == 1 && heap->sample_interval;
  }
  emheap_lock_shard(shard);
  emheap_chain *link = emheap_link_to(page, address);
  bool is_usual = *link && !heap->sample_interval &&
                  emheap_block_serial(*link) > emheap_state.profile.ages.marked;
  if (is_usual) {
    emheap_block *record = emheap_unlink_block(link);
    emheap_live_leave(heap, emheap_state.profile.ledger.heaps, emheap_spares_in(page, address),
                      record, thread->latest_serial, (emheap_weight){emheap_block_size(record), 1});
  }
  emheap_unlock_shard(shard);
  return is_usual;
}

// The thread comes first, because the allocator's own code may be stamped and need its slots.
EMHEAP_HOT void emheap_track_free_inline(void *block) {
  if (!emheap_try_to_remove(emheap_this_thread(), (uintptr_t)block)) {
    emheap_track_unusual_free(block);
  }
}

#endif
