// A live heap keeps a block table and the stack statistics in step, so that the live blocks always
// add up to the stacks' totals. Each custom heap is one, and so is each shard of malloc's heap. The
// caller of every function here holds that shard's lock; custom heaps use the first shard's.
#ifndef EMHEAP_RUNTIME_BLOCKS_LIVE_HEAP_H
#define EMHEAP_RUNTIME_BLOCKS_LIVE_HEAP_H

#include "base/inline.h"
#include "model/profile.h"
#include "model/sampler.h"
#include "model/size_histogram.h"
#include "runtime/blocks/address_filter.h"
#include "runtime/blocks/block_table.h"
#include "runtime/threads/lock.h"

typedef struct {
  emheap_profile *profile;
  emheap_heap_usage *usage;
  uint32_t number; // 0 is malloc's heap
  uint64_t sample_interval;
  uint64_t serial;             // of the latest allocation. No two shards have a serial in common.
  int64_t batched_bytes;       // the change in live bytes that `usage` does not have yet
  int64_t batch_limit;         // how large that change may become, either way
  emheap_size_histogram sizes; // the size histogram's change since the recording's last snapshot
  emheap_block_table blocks;
  emheap_address_filter *filter; // NULL, or one that counts these blocks, detached ones too
} emheap_live_heap;

typedef enum {
  EMHEAP_ADDED,
  EMHEAP_REPLACED,  // The table still had a block at this address, which now counts as freed.
  EMHEAP_UNTRACKED, // There was no table memory for the block.
} emheap_add_result;

void emheap_live_init(emheap_live_heap *heap, emheap_profile *profile, uint32_t number,
                      uint32_t shard);

// Adds the batched bytes to the heap's usage. The caller holds the global lock too.
void emheap_live_flush(emheap_live_heap *heap);

// Counts a new block. `stack` is NULL when the profile is not ready.
emheap_add_result emheap_live_add(emheap_live_heap *heap, uint64_t address, uint64_t size,
                                  emheap_stack_stats *stack);

// Counts the freeing of a block whose entry has been detached. The block was temporary if its
// serial is `latest_serial`.
void emheap_live_free(emheap_live_heap *heap, uint64_t address, emheap_block_entry *entry,
                      uint64_t latest_serial);

// Takes a block's entry out of the table without counting anything. NULL when there is none.
EMHEAP_ALWAYS_INLINE emheap_block_entry *emheap_live_detach(emheap_live_heap *heap,
                                                            uint64_t address) {
  address = emheap_table_address(&heap->blocks, address);
  emheap_address_page *page = emheap_page_of(&heap->blocks, address);
  emheap_chain *link = page ? emheap_link_to(page, address) : NULL;
  return link && *link ? emheap_unlink_entry(link) : NULL;
}

// Undoes emheap_live_detach.
static inline void emheap_live_reattach(emheap_live_heap *heap, uint64_t address,
                                        emheap_block_entry *entry) {
  address = emheap_table_address(&heap->blocks, address);
  emheap_link_entry(emheap_chain_in(emheap_page_of(&heap->blocks, address), address), entry);
}

// The rest is the core of emheap_live_add and emheap_live_free, for the hooks' fast paths to
// inline. `usage` is the heap's own, and is passed because the hooks know its address as a
// constant. An `address` is the table's.

// Threads would all write to the usage's cache line, so they change it in batches.
EMHEAP_ALWAYS_INLINE void emheap_live_change_usage(emheap_live_heap *heap, emheap_heap_usage *usage,
                                                   int64_t bytes) {
  if (EMHEAP_SHARDS == 1) {
    emheap_heap_usage_add(usage, bytes);
    return;
  }
  heap->batched_bytes += bytes;
  if ((heap->batched_bytes > heap->batch_limit || heap->batched_bytes < -heap->batch_limit) &&
      emheap_lock()) {
    emheap_live_flush(heap);
    emheap_unlock();
  }
}

EMHEAP_ALWAYS_INLINE void emheap_add_weight(emheap_weight *sum, emheap_weight weight) {
  sum->bytes += weight.bytes;
  sum->blocks += weight.blocks;
}

// emheap_has_entry_for must be true of the address.
EMHEAP_ALWAYS_INLINE void emheap_live_insert(emheap_live_heap *heap, emheap_heap_usage *usage,
                                             emheap_address_page *page, uint64_t address,
                                             uint64_t size, emheap_stack_stats *stack,
                                             emheap_weight weight) {
  heap->serial += EMHEAP_SHARDS;
  emheap_block_table_insert(&heap->blocks, page, address, size, stack, heap->serial);
  emheap_count_allocation(stack, usage, weight);
  emheap_add_weight(&heap->sizes.classes[emheap_size_class(size)].allocated, weight);
  emheap_live_change_usage(heap, usage, (int64_t)weight.bytes);
}

// Counts a detached block as freed, and puts its entry on `free_list`.
EMHEAP_ALWAYS_INLINE void emheap_live_release(emheap_live_heap *heap, emheap_heap_usage *usage,
                                              emheap_chain *free_list, emheap_block_entry *entry,
                                              uint64_t latest_serial, emheap_weight weight) {
  uint32_t size_class = emheap_size_class(emheap_block_size(entry));
  emheap_count_free(entry->stack, usage, weight, emheap_block_serial(entry) == latest_serial);
  emheap_link_entry(free_list, entry);
  emheap_add_weight(&heap->sizes.classes[size_class].freed, weight);
  if (EMHEAP_SHARDS == 1) {
    usage->live -= (int64_t)weight.bytes; // That can be no new peak.
  } else {
    emheap_live_change_usage(heap, usage, -(int64_t)weight.bytes);
  }
}

#endif
