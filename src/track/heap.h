// Keeps the block table and the ledger in step, so that the live blocks always add up to the
// ledger's totals.
#ifndef EMHEAP_HEAP_H
#define EMHEAP_HEAP_H

#include "profile/profile.h"
#include "track/blocks.h"

typedef struct {
  emheap_profile *profile;
  uint64_t serial; // of the latest allocation
  emheap_blocks blocks;
} emheap_heap;

// Counts the freeing of a block that has been taken out of the table.
static inline void emheap_heap_retire(emheap_heap *heap, uint32_t id) {
  const emheap_block *block = emheap_block_at(&heap->blocks, id);
  emheap_ledger_free(&heap->profile->ledger, block->row, emheap_block_size(block),
                     emheap_block_serial(block) == heap->serial);
  emheap_blocks_release(&heap->blocks, id);
}

// Takes a block out of the table without counting anything. 0 when it is not there.
static inline uint32_t emheap_heap_detach(emheap_heap *heap, uint64_t address) {
  uint32_t *chain = emheap_blocks_find_chain(&heap->blocks, address);
  return chain ? emheap_blocks_unlink(&heap->blocks, chain, address) : 0;
}

static inline void emheap_heap_reattach(emheap_heap *heap, uint64_t address, uint32_t id) {
  emheap_blocks_link(&heap->blocks, emheap_blocks_find_chain(&heap->blocks, address), id);
}

// Counts a new block under the stack `node`, or as untracked when there is no room for it.
__attribute__((always_inline)) static inline void
emheap_heap_add(emheap_heap *heap, uint64_t address, uint64_t size, uint32_t node) {
  emheap_profile *profile = heap->profile;
  uint32_t *chain = profile->ready ? emheap_blocks_chain(&heap->blocks, address) : NULL;
  // A block that is still here was freed by a call that has no hook, such as mi_free.
  uint32_t stale = chain ? emheap_blocks_unlink(&heap->blocks, chain, address) : 0;
  if (stale) {
    emheap_heap_retire(heap, stale);
  }
  uint32_t row = chain ? emheap_profile_row(profile, node) : 0;
  heap->serial++;
  if (chain && emheap_blocks_insert(&heap->blocks, chain, address, size, row, heap->serial)) {
    emheap_ledger_allocate(&profile->ledger, row, size);
  } else {
    profile->untracked_blocks++;
    profile->untracked_bytes += size;
  }
}

#endif
