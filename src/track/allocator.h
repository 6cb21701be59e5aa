// The app's real allocator. The link flag builds it again with its public names changed to these,
// and adds the file from allocators/ that fills in the rest.
#ifndef EMHEAP_ALLOCATOR_H
#define EMHEAP_ALLOCATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

// Whether it has a way to free a block that no hook sees.
extern const bool emheap_can_free_unseen;

typedef struct {
  size_t taken; // from linear memory
  size_t free;  // of that
} emheap_heap_space;

emheap_heap_space emheap_measure_heap(void);

// What a live block takes up, with its header and rounding. It takes no lock.
typedef struct {
  uintptr_t start;
  uintptr_t end;
} emheap_extent;

emheap_extent emheap_extent_of(const void *block, size_t size);

typedef void (*emheap_free_block_visitor)(uintptr_t start, uintptr_t end, void *context);

// Under mimalloc these are the blocks of the emmalloc beneath it.
void emheap_visit_free_blocks(emheap_free_block_visitor visit, void *context);

#endif
