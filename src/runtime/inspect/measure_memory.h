// Measures the memory breakdown (model/memory_breakdown.h): what each byte of linear memory is used
// for, and how fragmented the heap is.
//
// Holes are the gaps between live blocks, so they are found the same way under every allocator, and
// without its lock. A block pins half of each hole beside it, unless it is over twice the hole's
// size. The hole at the program break is pinned by nothing.
#ifndef EMHEAP_RUNTIME_INSPECT_MEASURE_MEMORY_H
#define EMHEAP_RUNTIME_INSPECT_MEASURE_MEMORY_H

#include <stdbool.h>

#include "emheap.h"
#include "model/memory_breakdown.h"

// Without `with_fragmentation` this reads no block, and keeps the fragmentation that `breakdown`
// already has. The caller holds all locks.
void emheap_measure_memory(emheap_memory_breakdown *breakdown, const emheap_stats *stats,
                           bool with_fragmentation);

#endif
