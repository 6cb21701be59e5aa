// Keeps one heap's block table and the ledger in step, so that the live blocks always add up to the
// ledger's totals.
#ifndef EMHEAP_LIVE_HEAP_H
#define EMHEAP_LIVE_HEAP_H

#include "profile/profile.h"
#include "track/blocks.h"
#include "track/sampler.h"

#define EMHEAP_HOT __attribute__((always_inline)) static inline

typedef struct {
  emheap_profile *profile;
  emheap_tally *tally;
  uint32_t number;
  uint64_t sample_interval;
  uint64_t serial; // of the latest allocation
  emheap_blocks blocks;
} emheap_live_heap;

static inline void emheap_live_init(emheap_live_heap *heap, emheap_profile *profile,
                                    uint32_t number) {
  *heap = (emheap_live_heap){.profile = profile,
                             .tally = &profile->ledger.heaps[number],
                             .number = number,
                             .sample_interval = number == 0 ? profile->sample_interval : 0,
                             .blocks.arena = profile->arena};
}

// For the whole heap, as a whole number.
static inline uint64_t emheap_live_metric(const emheap_live_heap *heap, emheap_metric metric) {
  uint64_t value = heap->tally->metrics[metric];
  return heap->sample_interval ? emheap_round_fraction(value) : value;
}

EMHEAP_HOT emheap_weight emheap_live_weight(const emheap_live_heap *heap, uint64_t size) {
  return heap->sample_interval ? emheap_sample_weight(size, heap->sample_interval)
                               : (emheap_weight){size, 1};
}

// Counts the freeing of a block that has been taken out of the table. It was temporary if it has
// the serial `latest`.
EMHEAP_HOT void emheap_live_retire(emheap_live_heap *heap, uint32_t id, uint64_t latest) {
  const emheap_block *block = emheap_block_at(&heap->blocks, id);
  emheap_ledger_free(&heap->profile->ledger, heap->tally, block->row,
                     emheap_live_weight(heap, emheap_block_size(block)),
                     emheap_block_serial(block) == latest);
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

// Counts a new block under the stack `node`, or as untracked when there is no room for it. Returns
// whether the table still had a block at this address, which is then counted as freed.
EMHEAP_HOT bool emheap_live_add(emheap_live_heap *heap, uint64_t address, uint64_t size,
                                uint32_t node) {
  emheap_profile *profile = heap->profile;
  uint32_t *chain = profile->ready ? emheap_blocks_chain(&heap->blocks, address) : NULL;
  uint32_t stale = chain ? emheap_blocks_unlink(&heap->blocks, chain, address) : 0;
  if (stale) {
    emheap_live_retire(heap, stale, heap->serial);
  }
  uint32_t row = chain ? emheap_profile_row(profile, node, heap->number) : 0;
  heap->serial++;
  if (chain && emheap_blocks_insert(&heap->blocks, chain, address, size, row, heap->serial)) {
    emheap_ledger_allocate(&profile->ledger, heap->tally, row, emheap_live_weight(heap, size));
  } else {
    profile->untracked_blocks++;
    profile->untracked_bytes += size;
  }
  return stale != 0;
}

#endif
