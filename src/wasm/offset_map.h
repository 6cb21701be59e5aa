// Maps file offsets in a module to those in a rewritten copy. The map is a sorted list of points,
// and the bytes from one point to the next all shift by the same distance. With 3 bytes inserted
// before the old offset 20:
//
//     points    10 → 10,  20 → 23
//     so        19 → 19,  25 → 28
#ifndef EMHEAP_WASM_OFFSET_MAP_H
#define EMHEAP_WASM_OFFSET_MAP_H

#include "base/bytes.h"

typedef struct {
  uint32_t old_offset;
  uint32_t new_offset;
} emheap_offset_point;

// A zeroed map is empty, and moves nothing.
typedef struct {
  emheap_buffer points; // emheap_offset_point
} emheap_offset_map;

// Adds a point. `old_offset` must not be lower than the last point's. Of two points with the same
// old offset, the later counts.
void emheap_offset_map_add(emheap_offset_map *map, size_t old_offset, size_t new_offset);

// The number of points so far.
uint32_t emheap_offset_map_count(const emheap_offset_map *map);

// Adds `distance` to the new offsets of the points from number `first` on. It is for code that was
// written to a buffer of its own, and has then been copied into a larger one.
void emheap_offset_map_shift(emheap_offset_map *map, uint32_t first, size_t distance);

// The new offset. One below the first point stays as it is.
uint32_t emheap_offset_map_lookup(const emheap_offset_map *map, uint32_t old_offset);

// Leaves the map empty.
void emheap_offset_map_free(emheap_offset_map *map);

#endif
