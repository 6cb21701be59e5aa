// What the hooks report. The rewriter knows by name the two that read the stack.
#ifndef EMHEAP_TRACKER_H
#define EMHEAP_TRACKER_H

#include <stddef.h>
#include <stdint.h>

// `block` is NULL when the allocation failed.
void emheap_track_allocation(void *block, size_t size);

// Call before the allocator frees the block.
void emheap_track_free(void *block);

// A realloc is reported in two steps, around the allocator's own, and ends in one of three ways.
uint32_t emheap_track_detach(void *block);
void emheap_track_reallocation(uint32_t detached, void *block, size_t size);
void emheap_track_failed_reallocation(uint32_t detached, void *old_block);
void emheap_track_reallocation_to_nothing(uint32_t detached);

#endif
