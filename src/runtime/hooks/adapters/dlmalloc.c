// The adapter for dlmalloc: its part of hooks/allocator.h and inspect/allocator_heap.h.
#include <malloc.h>

#include "runtime/hooks/allocator.h"
#include "runtime/hooks/tracker.h"
#include "runtime/inspect/allocator_heap.h"

void *emheap_real_realloc_in_place(void *block, size_t size);
size_t emheap_real_bulk_free(void **blocks, size_t count);
void malloc_inspect_all(void (*visit)(void *start, void *end, size_t used, void *context),
                        void *context);

const bool emheap_realloc_to_zero_frees = false;
const bool emheap_has_unhooked_free = false;

// dlmalloc has no aligned_alloc. libc's makes these checks, and would then call the hook for
// posix_memalign.
void *emheap_real_aligned_alloc(size_t alignment, size_t size) {
  void *block = NULL;
  bool valid = alignment % sizeof block == 0 && size % alignment == 0;
  return valid && emheap_real_posix_memalign(&block, alignment, size) == 0 ? block : NULL;
}

// The hooks for the two functions that only dlmalloc has.

__attribute__((weak)) void *realloc_in_place(void *block, size_t size) {
  emheap_block_entry *detached = emheap_track_detach(block);
  void *resized = emheap_real_realloc_in_place(block, size);
  if (resized) {
    emheap_track_reallocation(detached, block, resized, size);
  } else {
    emheap_track_failed_reallocation(detached, block, 0);
  }
  return resized;
}

__attribute__((weak)) size_t bulk_free(void **blocks, size_t count) {
  for (size_t i = 0; i < count; i++) {
    emheap_track_free(blocks[i]);
  }
  return emheap_real_bulk_free(blocks, count);
}

emheap_allocator_usage emheap_measure_heap(void) {
  struct mallinfo info = mallinfo();
  return (emheap_allocator_usage){.taken = (size_t)info.uordblks + (size_t)info.fordblks,
                                  .free = (size_t)info.fordblks};
}

emheap_extent emheap_extent_of(const void *block, size_t size) {
  enum { FLAGS = 7 };
  const size_t *header = (const size_t *)block - 1;
  (void)size;
  return (emheap_extent){(uintptr_t)header, (uintptr_t)header + (*header & ~(size_t)FLAGS)};
}

typedef struct {
  emheap_free_block_visitor visit;
  void *context;
} visitor;

static void emheap_visit_if_free(void *start, void *end, size_t used, void *context) {
  const visitor *inner = context;
  if (used == 0) {
    inner->visit((uintptr_t)start, (uintptr_t)end, inner->context);
  }
}

void emheap_visit_free_blocks(emheap_free_block_visitor visit, void *context) {
  malloc_inspect_all(emheap_visit_if_free, &(visitor){visit, context});
}
