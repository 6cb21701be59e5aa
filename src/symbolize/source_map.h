// Reads and writes the "mappings" of a wasm source map: one line of base64 VLQ segments, whose
// generated column is a file offset in the wasm. src/port deals with the JSON around them.
#ifndef EMHEAP_SYMBOLIZE_SOURCE_MAP_H
#define EMHEAP_SYMBOLIZE_SOURCE_MAP_H

#include "wasm/offset_map.h"

// The `source` or `name` of a mapping that has none.
#define EMHEAP_UNMAPPED UINT32_MAX

// The place in the source of the code from `offset` up to the next mapping.
typedef struct {
  uint32_t offset;
  uint32_t source; // an index into the map's "sources". Without one, the rest means nothing.
  uint32_t line;   // from 0
  uint32_t column;
  uint32_t name; // an index into the map's "names"
} emheap_mapping;

// Appends an emheap_mapping to `list` for each segment. Returns NULL, or what is wrong with them.
const char *emheap_read_mappings(const emheap_buffer *text, emheap_buffer *list);

// Appends the text of a list of emheap_mapping, with their offsets changed by `offsets`.
void emheap_write_mappings(const emheap_buffer *list, const emheap_offset_map *offsets,
                           emheap_buffer *text);

// The mapping that covers `offset`. Before the first, it is one at offset 0 with no source.
emheap_mapping emheap_mapping_at(const emheap_buffer *list, uint32_t offset);

#endif
