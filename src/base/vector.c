#include "base/vector.h"

#include <stdatomic.h>
#include <string.h>

enum { FIRST_PAGE_CAPACITY = 8 };

static bool grow_directory(emheap_vector *vector, emheap_arena *arena) {
  uint32_t capacity = vector->page_capacity ? vector->page_capacity * 2 : FIRST_PAGE_CAPACITY;
  char **pages = (char **)emheap_arena_take(arena, capacity * sizeof *pages);
  if (!pages) {
    return false;
  }
  if (vector->page_count > 0) {
    memcpy((void *)pages, (const void *)vector->pages, vector->page_count * sizeof *pages);
  }
  // A reader without the lock must see either the old directory, which stays valid, or a full copy.
  atomic_thread_fence(memory_order_release);
  vector->pages = pages;
  vector->page_capacity = capacity;
  return true;
}

bool emheap_vector_reserve(emheap_vector *vector, emheap_arena *arena, uint32_t count,
                           size_t item_size) {
  while (count > (uint64_t)vector->page_count * EMHEAP_VECTOR_PAGE_ITEMS) {
    if (vector->page_count == vector->page_capacity && !grow_directory(vector, arena)) {
      return false;
    }
    char *page = emheap_arena_take(arena, EMHEAP_VECTOR_PAGE_ITEMS * item_size);
    if (!page) {
      return false;
    }
    vector->pages[vector->page_count++] = page;
  }
  return true;
}
