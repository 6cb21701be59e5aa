// An array in an arena, which grows a page of items at a time. Items never move, so growing causes
// no pause, pointers to items stay valid, and one thread may read while another appends.
#ifndef EMHEAP_BASE_VECTOR_H
#define EMHEAP_BASE_VECTOR_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"

enum { EMHEAP_VECTOR_PAGE_BITS = 8, EMHEAP_VECTOR_PAGE_ITEMS = 1 << EMHEAP_VECTOR_PAGE_BITS };

// All zeros is empty. The owner keeps the count of items, and passes their size to every call.
typedef struct {
  char **pages; // the directory
  uint32_t page_count;
  uint32_t page_capacity; // of the directory
} emheap_vector;

// Makes room for `count` items, new ones zeroed. False when the arena has run out.
bool emheap_vector_reserve(emheap_vector *vector, emheap_arena *arena, uint32_t count,
                           size_t item_size);

// `index` is below a count that has been reserved.
static inline void *emheap_vector_item(const emheap_vector *vector, uint32_t index,
                                       size_t item_size) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): an index comes from a reserve
  return vector->pages[index >> EMHEAP_VECTOR_PAGE_BITS] +
         (index & (EMHEAP_VECTOR_PAGE_ITEMS - 1)) * item_size;
}

#endif
