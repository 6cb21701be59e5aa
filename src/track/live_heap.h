// Keeps a block table and the ledger in step, so that the live blocks always add up to the ledger's
// totals. It is a custom heap, or one shard of malloc's, and needs that shard's lock.
#ifndef EMHEAP_LIVE_HEAP_H
#define EMHEAP_LIVE_HEAP_H

#include "profile/profile.h"
#include "profile/recording.h"
#include "track/blocks.h"
#include "track/hot.h"
#include "track/lock.h"
#include "track/sampler.h"

typedef struct {
  emheap_profile *profile;
  emheap_level *level;
  uint32_t number;
  uint64_t sample_interval;
  uint64_t serial;    // of the latest allocation. No two shards have one in common.
  int64_t unreported; // live bytes that the level does not have yet
  int64_t slack;      // how many there may be
  emheap_sizes sizes; // since the recording's last snapshot
  emheap_blocks blocks;
} emheap_live_heap;

typedef enum {
  EMHEAP_ADDED,
  EMHEAP_REPLACED, // The table still had a block at this address, which now counts as freed.
  EMHEAP_UNTRACKED,
} emheap_addition;

void emheap_live_init(emheap_live_heap *heap, emheap_profile *profile, uint32_t number,
                      uint32_t shard);

// Brings the level up to date. Needs the lock too.
void emheap_live_report(emheap_live_heap *heap);

// Counts a new block. A NULL row is that of a profile which is not ready.
emheap_addition emheap_live_add(emheap_live_heap *heap, uint64_t address, uint64_t size,
                                emheap_ledger_row *row);

// Counts the freeing of a block that has been detached. It was temporary if it has the serial
// `latest`.
void emheap_live_retire(emheap_live_heap *heap, uint64_t address, emheap_block *block,
                        uint64_t latest);

// Threads would all write to the level's cache line, so they report in batches.
EMHEAP_HOT void emheap_live_move(emheap_live_heap *heap, emheap_level *level, int64_t bytes) {
  if (EMHEAP_SHARDS == 1) {
    emheap_level_move(level, bytes);
    return;
  }
  heap->unreported += bytes;
  if (heap->unreported > heap->slack || heap->unreported < -heap->slack) {
    emheap_lock();
    emheap_live_report(heap);
    emheap_unlock();
  }
}

EMHEAP_HOT void emheap_add_weight(emheap_weight *sum, emheap_weight weight) {
  sum->bytes += weight.bytes;
  sum->blocks += weight.blocks;
}

// Takes a block out of the table without counting anything. NULL when it is not there.
EMHEAP_HOT emheap_block *emheap_live_detach(emheap_live_heap *heap, uint64_t address) {
  emheap_address_page *page = emheap_page_of(&heap->blocks, address);
  emheap_chain *link = page ? emheap_link_to(page, address) : NULL;
  return link && *link ? emheap_unlink_block(link) : NULL;
}

static inline void emheap_live_reattach(emheap_live_heap *heap, uint64_t address,
                                        emheap_block *block) {
  emheap_link_block(emheap_chain_in(emheap_page_of(&heap->blocks, address), address), block);
}

// The rest is the core of emheap_live_add and emheap_live_retire, for the hooks to inline. They
// pass the heap's level, whose address they know.

// The page must have a record for the block.
EMHEAP_HOT void emheap_live_enter(emheap_live_heap *heap, emheap_level *level,
                                  emheap_address_page *page, uint64_t address, uint64_t size,
                                  emheap_ledger_row *row, emheap_weight weight) {
  heap->serial += EMHEAP_SHARDS;
  emheap_blocks_insert(&heap->blocks, page, address, size, row, heap->serial);
  emheap_ledger_allocate(row, level, weight);
  emheap_add_weight(&heap->sizes.classes[emheap_size_class(size)].allocated, weight);
  emheap_live_move(heap, level, (int64_t)weight.bytes);
}

EMHEAP_HOT void emheap_live_leave(emheap_live_heap *heap, emheap_level *level, emheap_chain *spares,
                                  emheap_block *block, uint64_t latest, emheap_weight weight) {
  uint32_t size_class = emheap_size_class(emheap_block_size(block));
  emheap_ledger_free(block->row, level, weight, emheap_block_serial(block) == latest);
  emheap_link_block(spares, block);
  emheap_add_weight(&heap->sizes.classes[size_class].freed, weight);
  emheap_live_move(heap, level, -(int64_t)weight.bytes);
}

#endif
