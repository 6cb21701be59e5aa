// Reads the live blocks in the order of their addresses. The tables must not change meanwhile.
#ifndef EMHEAP_BLOCK_ORDER_H
#define EMHEAP_BLOCK_ORDER_H

#include "track/runtime.h"

typedef struct {
  uintptr_t address; // 0 past the last
  size_t size;
  uint32_t row;
  uint64_t serial;
} emheap_placed_block;

static inline const char *emheap_start_of(const emheap_placed_block *block) {
  return (const char *)block->address; // NOLINT(performance-no-int-to-ptr): it was a pointer
}

emheap_placed_block emheap_block_after(const emheap_blocks *blocks, uintptr_t address);

// malloc's, from all shards.
typedef struct {
  emheap_placed_block next[EMHEAP_SHARDS];
} emheap_block_order;

emheap_block_order emheap_order_blocks(void);
emheap_placed_block emheap_next_block(emheap_block_order *order);

#endif
