// What only the app's allocator knows about its heap. Each allocator's file in hooks/adapters
// implements this.
#ifndef EMHEAP_RUNTIME_INSPECT_ALLOCATOR_HEAP_H
#define EMHEAP_RUNTIME_INSPECT_ALLOCATOR_HEAP_H

#include "runtime/state/program_break.h"

typedef struct {
  size_t taken; // from linear memory
  size_t free;  // of those bytes
} emheap_allocator_usage;

// May take the allocator's lock, so the caller must hold none of the profiler's.
emheap_allocator_usage emheap_measure_heap(void);

// The addresses that a live block takes up, with its header and rounding. Takes no lock.
emheap_extent emheap_extent_of(const void *block, size_t size);

typedef void (*emheap_free_block_visitor)(uintptr_t start, uintptr_t end, void *context);

// Under mimalloc these are the free blocks of the emmalloc that it takes its memory from.
void emheap_visit_free_blocks(emheap_free_block_visitor visit, void *context);

#endif
