// The app's real allocator, which the hooks call. The link flag builds it again with its public
// names changed to these. The allocator's file in adapters/ defines whatever it lacks.
#ifndef EMHEAP_RUNTIME_HOOKS_ALLOCATOR_H
#define EMHEAP_RUNTIME_HOOKS_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>

void *emheap_real_malloc(size_t size);
void *emheap_real_calloc(size_t count, size_t size);
void *emheap_real_realloc(void *block, size_t size);
void *emheap_real_memalign(size_t alignment, size_t size);
void *emheap_real_aligned_alloc(size_t alignment, size_t size);
int emheap_real_posix_memalign(void **block, size_t alignment, size_t size);
void *emheap_real_valloc(size_t size);
void *emheap_real_pvalloc(size_t size);
void emheap_real_free(void *block);

// Whether realloc(block, 0) frees the block and returns NULL, which is then no failure.
extern const bool emheap_realloc_to_zero_frees;

// Whether the allocator has a function of its own, such as mi_free, that frees with no hook.
extern const bool emheap_has_unhooked_free;

#endif
