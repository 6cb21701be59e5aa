// The layout of Emscripten's dlmalloc with 32-bit pointers, which is the same in every release.
//
//     chunk ─► │ unused │ size and flags │ block ...                 │ next chunk's size and flags
//     │
//              0        4                8                           size + 4
#ifndef EMHEAP_MODEL_DLMALLOC_H
#define EMHEAP_MODEL_DLMALLOC_H

#include <stdbool.h>
#include <stdint.h>

// Offsets in `struct malloc_state`.
enum {
  DLMALLOC_SMALL_MAP = 0,
  DLMALLOC_TREE_MAP = 4,
  DLMALLOC_TOP_SIZE = 12,
  DLMALLOC_LEAST_ADDRESS = 16,
  DLMALLOC_TOP = 24,
  DLMALLOC_RELEASE_CHECKS = 32,
  DLMALLOC_FOOTPRINT = 432,
  DLMALLOC_SEGMENT = 448, // the newest; each has the address of the one before
};

// Offsets in a segment's record. A segment is memory that came from sbrk in one piece.
enum { DLMALLOC_SEGMENT_BASE = 0, DLMALLOC_SEGMENT_SIZE = 4, DLMALLOC_SEGMENT_NEXT = 8 };

// Offsets in a chunk.
enum { DLMALLOC_HEADER = 4, DLMALLOC_BLOCK = 8 };

enum {
  DLMALLOC_IN_USE = 2,
  DLMALLOC_FLAGS = 7,
  DLMALLOC_ALIGNMENT = 8,
  DLMALLOC_OVERHEAD = 4,
  DLMALLOC_SMALLEST_CHUNK = 16,
  DLMALLOC_LARGEST_SMALL_REQUEST = 244,
};

static inline uint32_t emheap_chunk_size(uint32_t header) {
  return header & ~(uint32_t)DLMALLOC_FLAGS;
}

// Whether dlmalloc could have answered a request with the chunk that has this header. It rounds the
// size up, and does not split off a rest that is too small to be a chunk.
static inline bool emheap_chunk_suits(uint32_t header, uint32_t request) {
  uint32_t least = emheap_chunk_size(request + DLMALLOC_OVERHEAD + DLMALLOC_FLAGS);
  least = least < DLMALLOC_SMALLEST_CHUNK ? DLMALLOC_SMALLEST_CHUNK : least;
  return header & DLMALLOC_IN_USE && emheap_chunk_size(header) - least < DLMALLOC_SMALLEST_CHUNK;
}

#endif
