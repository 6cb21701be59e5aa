// Reads the public counters. That takes two steps, because the allocator's lock may not be taken
// under the profiler's.
#ifndef EMHEAP_RUNTIME_INSPECT_STATS_H
#define EMHEAP_RUNTIME_INSPECT_STATS_H

#include <stdbool.h>

#include "emheap.h"

// The counters of the memory, the allocator and the C stack. Once the allocator is not safe to
// call, those that only it knows are 0. The caller holds no lock.
void emheap_read_memory_stats(emheap_stats *stats);

// The counters that come from the profiler's tables. The caller holds all locks.
void emheap_read_table_stats(emheap_stats *stats);

// Both steps, into the first `size` bytes of `stats`. False if the profiler has stopped.
bool emheap_read_all_stats(emheap_stats *stats, size_t size);

#endif
