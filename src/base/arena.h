// A bump allocator, which the profile's tables live in. Its memory is handed out zeroed, is never
// given back, and never exceeds a budget. It never calls malloc, so it is safe inside the hooks.
#ifndef EMHEAP_BASE_ARENA_H
#define EMHEAP_BASE_ARENA_H

#include <stddef.h>

enum {
  EMHEAP_ARENA_ALIGNMENT = 8,
  // A chunk's size is a multiple of this, because Wasm Workers need the program break to be.
  EMHEAP_CHUNK_GRANULE = 16,
};

// Gives an arena a new chunk of `size` bytes, aligned to EMHEAP_ARENA_ALIGNMENT. NULL if it cannot.
typedef void *(*emheap_chunk_source)(size_t size);

// The sizes are in bytes.
typedef struct {
  emheap_chunk_source source;
  size_t budget; // the most that `taken` may become. It drops to `taken` if the source runs out.
  size_t taken;  // from the source, in all chunks
  size_t used;   // by the tables
  char *next;    // where the next allocation starts
  size_t left;   // from `next` to the end of its chunk
} emheap_arena;

// Takes a first chunk of `reserve` bytes. Each later chunk doubles what has been taken, because
// many small chunks between an app's blocks would stop its allocator from merging free space.
void emheap_arena_init(emheap_arena *arena, emheap_chunk_source source, size_t budget,
                       size_t reserve);

// Allocates `size` zeroed bytes. NULL when the budget or the source has run out.
void *emheap_arena_take(emheap_arena *arena, size_t size);

#endif
