#include "base/arena.h"

#include <stdbool.h>
#include <string.h>

enum { SMALLEST_CHUNK = 64 * 1024 };

// A chunk that starts where the current one ends extends it. Any other replaces it.
static bool add_chunk(emheap_arena *arena, size_t size) {
  char *chunk = arena->source(size);
  if (!chunk) {
    return false;
  }
  if (arena->left == 0 || chunk != arena->next + arena->left) {
    arena->next = chunk;
    arena->left = 0;
  }
  arena->left += size;
  arena->taken += size;
  return true;
}

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }
static size_t larger(size_t a, size_t b) { return a > b ? a : b; }

static size_t round_down(size_t size) { return size & ~(size_t)(EMHEAP_CHUNK_GRANULE - 1); }

// Adds a chunk of at least `needed` bytes, asking for half as much each time the source refuses.
static bool grow(emheap_arena *arena, size_t needed) {
  needed = round_down(needed + EMHEAP_CHUNK_GRANULE - 1);
  size_t room = arena->budget - arena->taken;
  size_t size = smaller(room, larger(needed, larger(arena->taken, SMALLEST_CHUNK)));
  for (; size >= needed; size = round_down(size / 2)) {
    if (add_chunk(arena, size)) {
      return true;
    }
  }
  if (needed <= room) {
    // The source has run out. Asking it again at every allocation would be slow.
    arena->budget = arena->taken;
  }
  return false;
}

void emheap_arena_init(emheap_arena *arena, emheap_chunk_source source, size_t budget,
                       size_t reserve) {
  *arena = (emheap_arena){.source = source, .budget = round_down(budget)};
  size_t size = round_down(smaller(reserve, budget));
  if (size > 0) {
    add_chunk(arena, size);
  }
}

void *emheap_arena_take(emheap_arena *arena, size_t size) {
  size = larger((size + EMHEAP_ARENA_ALIGNMENT - 1) & ~(size_t)(EMHEAP_ARENA_ALIGNMENT - 1),
                EMHEAP_ARENA_ALIGNMENT);
  if (size > arena->left && !grow(arena, size)) {
    return NULL;
  }
  void *bytes = arena->next;
  arena->next += size;
  arena->left -= size;
  arena->used += size;
  return memset(bytes, 0, size);
}
