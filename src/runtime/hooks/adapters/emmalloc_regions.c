// Builds emmalloc itself, and adds a walk over its free lists, which are private: no public call
// gives a free block's size. The link flag builds this file in place of emmalloc.c, also under
// mimalloc, which takes its memory from emmalloc.
#include <emmalloc.c> // NOLINT(bugprone-suspicious-include)

#include "runtime/inspect/allocator_heap.h"

void emheap_visit_free_blocks(emheap_free_block_visitor visit, void *context) {
  MALLOC_ACQUIRE();
  for (int i = 0; i < NUM_FREE_BUCKETS; i++) {
    const Region *list = &freeRegionBuckets[i];
    for (const Region *region = list->next; region && region != list; region = region->next) {
      uintptr_t start = (uintptr_t)region;
      visit(start + sizeof(size_t), start + region->size - sizeof(size_t), context);
    }
  }
  MALLOC_RELEASE();
}
