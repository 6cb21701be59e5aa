// The adapter for mimalloc: its part of hooks/allocator.h and inspect/allocator_heap.h.
// mimalloc is built without its override of malloc, which would also replace
// operator new and strdup with versions that no hook sees.
#include <emscripten/emmalloc.h>
#include <mimalloc.h>
#include <stdlib.h>

#include "runtime/hooks/allocator.h"
#include "runtime/inspect/allocator_heap.h"
#include "runtime/state/state.h"

const bool emheap_realloc_to_zero_frees = false;
const bool emheap_has_unhooked_free = true;

void *emheap_real_malloc(size_t size) { return mi_malloc(size); }
void *emheap_real_calloc(size_t count, size_t size) { return mi_calloc(count, size); }
void *emheap_real_realloc(void *block, size_t size) { return mi_realloc(block, size); }
void *emheap_real_memalign(size_t alignment, size_t size) { return mi_memalign(alignment, size); }
void *emheap_real_valloc(size_t size) { return mi_valloc(size); }
void *emheap_real_pvalloc(size_t size) { return mi_pvalloc(size); }
void emheap_real_free(void *block) { mi_free(block); }

void *emheap_real_aligned_alloc(size_t alignment, size_t size) {
  return mi_aligned_alloc(alignment, size);
}

int emheap_real_posix_memalign(void **block, size_t alignment, size_t size) {
  return mi_posix_memalign(block, alignment, size);
}

// The rest of what the override defines and libc does not.
__attribute__((weak)) size_t malloc_usable_size(void *block) { return mi_usable_size(block); }
__attribute__((weak)) size_t malloc_size(const void *block) { return mi_usable_size(block); }
__attribute__((weak)) size_t malloc_good_size(size_t size) { return mi_malloc_good_size(size); }
__attribute__((weak)) void cfree(void *block) { free(block); }

__attribute__((weak)) void *reallocf(void *block, size_t size) {
  void *resized = realloc(block, size);
  if (!resized) {
    free(block);
  }
  return resized;
}

// mimalloc takes its memory from emmalloc, and has no mallinfo.
#ifdef __EMSCRIPTEN_SHARED_MEMORY__

// One thread may not walk another's pages, so this leaves out the allocator's rounding.
static size_t bytes_in_use(void) {
  const emheap_profile *profile = &emheap_state.profile;
  int64_t live = emheap_malloc_usage()->live;
  return live > 0 ? (size_t)emheap_profile_round(profile, 0, (uint64_t)live) : 0;
}

#else

static bool emheap_add_used(const mi_heap_t *heap, const mi_heap_area_t *area, void *block,
                            size_t block_size, void *used) {
  (void)heap;
  (void)block;
  (void)block_size;
  *(size_t *)used += area->used * area->full_block_size;
  return true;
}

static size_t bytes_in_use(void) {
  size_t used = 0;
#if MI_MALLOC_VERSION >= 30000
  mi_heap_visit_blocks(mi_heap_main(), false, emheap_add_used, &used);
#else
  mi_heap_visit_blocks(mi_heap_get_default(), false, emheap_add_used, &used);
#endif
  return used;
}

#endif

emheap_allocator_usage emheap_measure_heap(void) {
  size_t used = bytes_in_use();
  size_t taken = emmalloc_dynamic_heap_size();
  return (emheap_allocator_usage){.taken = taken, .free = taken > used ? taken - used : 0};
}

emheap_extent emheap_extent_of(const void *block, size_t size) {
  return (emheap_extent){(uintptr_t)block, (uintptr_t)block + mi_good_size(size)};
}
