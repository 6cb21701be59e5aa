// The counters, in two steps, because the allocator's lock may not be taken under ours.
#ifndef EMHEAP_STATS_H
#define EMHEAP_STATS_H

#include <stdbool.h>

#include "emheap.h"

// Without `walk_heap`, the figures that only the allocator knows are 0.
void emheap_read_memory_stats(emheap_stats *stats, bool walk_heap);

// The tables must be frozen.
void emheap_read_table_stats(emheap_stats *stats);

static inline uint64_t emheap_memory_size(void) {
  return (uint64_t)__builtin_wasm_memory_size(0) * 65536;
}

#endif
