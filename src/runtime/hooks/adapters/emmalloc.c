// The adapter for emmalloc: its part of hooks/allocator.h and inspect/allocator_heap.h.
#include <emscripten/emmalloc.h>
#include <emscripten/heap.h>

#include "runtime/hooks/allocator.h"
#include "runtime/inspect/allocator_heap.h"

const bool emheap_realloc_to_zero_frees = true;
const bool emheap_has_unhooked_free = true;

// emmalloc has neither of these.
void *emheap_real_valloc(size_t size) { return emmalloc_memalign(WASM_PAGE_SIZE, size); }

void *emheap_real_pvalloc(size_t size) {
  size_t pages = (size + WASM_PAGE_SIZE - 1) & ~(size_t)(WASM_PAGE_SIZE - 1);
  return pages < size ? NULL : emheap_real_valloc(pages);
}

// emmalloc's mallinfo is not sound.
emheap_allocator_usage emheap_measure_heap(void) {
  return (emheap_allocator_usage){.taken = emmalloc_dynamic_heap_size(),
                                  .free = emmalloc_free_dynamic_memory()};
}

emheap_extent emheap_extent_of(const void *block, size_t size) {
  const size_t *header = (const size_t *)block - 1;
  (void)size;
  return (emheap_extent){(uintptr_t)header, (uintptr_t)header + *header};
}
