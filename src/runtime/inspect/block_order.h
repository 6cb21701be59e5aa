// Reads the live blocks in the order of their addresses. The caller holds all locks.
#ifndef EMHEAP_RUNTIME_INSPECT_BLOCK_ORDER_H
#define EMHEAP_RUNTIME_INSPECT_BLOCK_ORDER_H

#include "runtime/state/state.h"

// A block's entry, unpacked.
typedef struct {
  uintptr_t address; // 0 past the last block
  size_t size;
  uint32_t stack; // the id of the stack that allocated it
  uint64_t serial;
} emheap_live_block;

static inline const char *emheap_start_of(const emheap_live_block *block) {
  return (const char *)block->address; // NOLINT(performance-no-int-to-ptr): it was a pointer
}

// An iterator over malloc's blocks, which merges the shards.
typedef struct {
  emheap_live_block next[EMHEAP_SHARDS];
} emheap_block_order;

emheap_block_order emheap_order_blocks(void);
emheap_live_block emheap_next_block(emheap_block_order *order);

// The first block at a higher address, among those that the app took with sbrk itself.
emheap_live_block emheap_sbrk_block_after(uintptr_t address);

#endif
