// Validators for the live blocks. Each returns NULL if the invariants hold, and otherwise the text
// of the first one that is broken. Tests call them; apps do not link them. They allocate nothing,
// so a test may call them inside an app while it holds emheap_lock_all.
#ifndef EMHEAP_RUNTIME_BLOCKS_VALIDATE_H
#define EMHEAP_RUNTIME_BLOCKS_VALIDATE_H

#include "runtime/blocks/live_heap.h"

// Checks the chains and the free lists, but not what the entries say about their blocks.
const char *emheap_block_table_validate(const emheap_block_table *table);

typedef struct {
  const emheap_profile *profile;
  // Every shard of malloc's heap, and every custom heap. NULL items are skipped.
  const emheap_live_heap *const *heaps;
  uint32_t heap_count;
  // How many entries may be detached, as one is while a thread is in realloc. Such a block is in
  // its stack's statistics and in no table.
  uint32_t max_detached;
  emheap_weight *scratch; // with an item for each stack id, from 0
  uint32_t scratch_count;
} emheap_live_tables;

// Checks the profile and every block table, and that they agree: the live blocks add up to their
// stacks' statistics, and those to the heaps' usage.
const char *emheap_live_heaps_validate(const emheap_live_tables *tables);

#endif
