// What the allocation hooks report to the profiler. The caller holds no lock. The rewriter knows by
// name which of these functions read the call stack; see instrument/runtime_symbols.h.
#ifndef EMHEAP_RUNTIME_HOOKS_TRACKER_H
#define EMHEAP_RUNTIME_HOOKS_TRACKER_H

#include "runtime/blocks/block_table.h"

// Call after the allocator has returned. `block` is NULL when there was no memory for it.
void emheap_track_allocation(void *block, size_t size);

// Call before the allocator frees the block.
void emheap_track_free(void *block);

// A realloc is reported in two steps, because another thread may be given the old address at once.
// Before the allocator's realloc, this takes the old block's entry out of the table.
emheap_block_entry *emheap_track_detach(void *block);

// After it, one of these three says how it ended. A failure with a `size` of 0 is no lack of
// memory.
void emheap_track_reallocation(emheap_block_entry *detached, const void *old_block, void *block,
                               size_t size);
void emheap_track_failed_reallocation(emheap_block_entry *detached, void *old_block, size_t size);
void emheap_track_reallocation_to_nothing(emheap_block_entry *detached, const void *old_block);

#endif
