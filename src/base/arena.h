// The memory that a profile's tables live in. It is handed out zeroed, is never given back, and
// never exceeds a budget.
#ifndef EMHEAP_BASE_ARENA_H
#define EMHEAP_BASE_ARENA_H

#include <stddef.h>

// Returns `size` bytes aligned to 8, or NULL.
typedef void *(*emheap_chunk_source)(size_t size);

typedef struct {
  emheap_chunk_source source;
  size_t budget;
  size_t taken; // from the source
  size_t used;  // by the tables
  char *next;
  size_t left; // in the current chunk
} emheap_arena;

// Takes a first chunk of `reserve` bytes. Each later chunk doubles what has been taken, because
// many small chunks between an app's blocks would stop its allocator from merging free space.
void emheap_arena_init(emheap_arena *arena, emheap_chunk_source source, size_t budget,
                       size_t reserve);

// NULL when the budget or the source has run out.
void *emheap_arena_take(emheap_arena *arena, size_t size);

#endif
