// What the hooks report. The rewriter knows by name those that read the stack.
#ifndef EMHEAP_TRACKER_H
#define EMHEAP_TRACKER_H

#include <stddef.h>

typedef struct emheap_block emheap_block;

// `block` is NULL when there was no memory for it.
void emheap_track_allocation(void *block, size_t size);

// Call before the allocator frees the block.
void emheap_track_free(void *block);

// A realloc is reported in two steps, around the allocator's own, because another thread may be
// given the old address at once. It ends in one of three ways. A `size` of 0 is no failure to
// report.
emheap_block *emheap_track_detach(void *block);
void emheap_track_reallocation(emheap_block *detached, const void *old_block, void *block,
                               size_t size);
void emheap_track_failed_reallocation(emheap_block *detached, void *old_block, size_t size);
void emheap_track_reallocation_to_nothing(emheap_block *detached, const void *old_block);

#endif
