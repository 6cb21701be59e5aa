// Reads and rewrites the "mappings" of a wasm source map: one line of base64 VLQ segments, whose
// generated column is a file offset in the wasm. src/port deals with the JSON around them.
#ifndef EMHEAP_SYMBOLIZE_SOURCE_MAP_H
#define EMHEAP_SYMBOLIZE_SOURCE_MAP_H

#include "wasm/offset_map.h"

// The source line of the code from `offset` up to the next mapping.
typedef struct {
  uint32_t offset;
  uint32_t source; // an index into the map's "sources", or UINT32_MAX where the code has none
  uint32_t line;   // from 1
} emheap_mapping;

// Appends an emheap_mapping to `list` for each segment, and stops at any damage.
void emheap_read_mappings(const emheap_buffer *mappings, emheap_buffer *list);

// Appends the mappings with their offsets changed by `offsets`. Returns NULL, or what is wrong with
// them.
const char *emheap_relocate_mappings(const emheap_buffer *mappings,
                                     const emheap_offset_map *offsets, emheap_buffer *out);

#endif
