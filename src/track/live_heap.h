// Keeps a block table and the ledger in step, so that the live blocks always add up to the ledger's
// totals. It is a custom heap, or one shard of malloc's, and needs that shard's lock.
#ifndef EMHEAP_LIVE_HEAP_H
#define EMHEAP_LIVE_HEAP_H

#include "profile/profile.h"
#include "profile/recording.h"
#include "track/blocks.h"
#include "track/lock.h"
#include "track/sampler.h"

#define EMHEAP_HOT __attribute__((always_inline)) static inline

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

emheap_addition emheap_live_miss(emheap_live_heap *heap, uint64_t size);
void emheap_live_note_death(emheap_live_heap *heap, const emheap_block *block);

// Threads would all write to the level's cache line, so they report in batches.
EMHEAP_HOT void emheap_live_move(emheap_live_heap *heap, int64_t bytes) {
  if (EMHEAP_SHARDS == 1) {
    emheap_level_move(heap->level, bytes);
    return;
  }
  heap->unreported += bytes;
  if (heap->unreported > heap->slack || heap->unreported < -heap->slack) {
    emheap_lock();
    emheap_live_report(heap);
    emheap_unlock();
  }
}

EMHEAP_HOT emheap_weight emheap_live_weight(const emheap_live_heap *heap, uint64_t size) {
  return heap->sample_interval ? emheap_sample_weight(size, heap->sample_interval)
                               : (emheap_weight){size, 1};
}

EMHEAP_HOT void emheap_add_weight(emheap_weight *sum, emheap_weight weight) {
  sum->bytes += weight.bytes;
  sum->blocks += weight.blocks;
}

// Counts the freeing of a block that has been taken out of the table. It was temporary if it has
// the serial `latest`.
EMHEAP_HOT void emheap_live_retire(emheap_live_heap *heap, uint32_t id, uint64_t latest) {
  const emheap_block *block = emheap_block_at(&heap->blocks, id);
  emheap_weight weight = emheap_live_weight(heap, emheap_block_size(block));
  emheap_ledger_free(&heap->profile->ledger, heap->level, block->row, weight,
                     emheap_block_serial(block) == latest);
  emheap_live_move(heap, -(int64_t)weight.bytes);
  emheap_add_weight(&heap->sizes.classes[emheap_size_class(emheap_block_size(block))].freed,
                    weight);
  if (emheap_block_serial(block) <= heap->profile->ages.marked) {
    emheap_live_note_death(heap, block);
  }
  emheap_blocks_release(&heap->blocks, id);
}

// Takes a block out of the table without counting anything. 0 when it is not there.
EMHEAP_HOT uint32_t emheap_live_detach(emheap_live_heap *heap, uint64_t address) {
  uint32_t *chain = emheap_blocks_find_chain(&heap->blocks, address);
  return chain ? emheap_blocks_unlink(&heap->blocks, chain, address) : 0;
}

static inline void emheap_live_reattach(emheap_live_heap *heap, uint64_t address, uint32_t id) {
  emheap_blocks_link(&heap->blocks, emheap_blocks_find_chain(&heap->blocks, address), id);
}

// Counts a new block in a ledger row. Row 0 is that of a profile which is not ready.
EMHEAP_HOT emheap_addition emheap_live_add(emheap_live_heap *heap, uint64_t address, uint64_t size,
                                           uint32_t row) {
  heap->serial += EMHEAP_SHARDS;
  uint32_t *chain = row && emheap_size_class(size) < EMHEAP_SIZE_CLASSES
                        ? emheap_blocks_chain(&heap->blocks, address)
                        : NULL;
  uint32_t stale = chain ? emheap_blocks_unlink(&heap->blocks, chain, address) : 0;
  if (stale) {
    emheap_live_retire(heap, stale, heap->serial - EMHEAP_SHARDS);
  }
  if (!chain || !emheap_blocks_insert(&heap->blocks, chain, address, size, row, heap->serial)) {
    return emheap_live_miss(heap, size);
  }
  emheap_weight weight = emheap_live_weight(heap, size);
  emheap_ledger_allocate(&heap->profile->ledger, heap->level, row, weight);
  emheap_live_move(heap, (int64_t)weight.bytes);
  emheap_add_weight(&heap->sizes.classes[emheap_size_class(size)].allocated, weight);
  return stale ? EMHEAP_REPLACED : EMHEAP_ADDED;
}

#endif
