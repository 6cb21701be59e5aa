// The "mappings" of a wasm source map: one line of segments, whose column is an offset in the wasm.
// The JSON around them is the link flag's business.
#ifndef EMHEAP_SYMBOLIZE_SOURCE_MAP_H
#define EMHEAP_SYMBOLIZE_SOURCE_MAP_H

#include "base/bytes.h"

typedef struct {
  uint32_t offset;
  uint32_t source; // UINT32_MAX where the code has none
  uint32_t line;   // from 1
} emheap_mapping;

// Appends an emheap_mapping for each segment, up to any damage.
void emheap_read_mappings(const emheap_buffer *mappings, emheap_buffer *list);

// Writes the mappings again for code that has moved. Returns NULL, or what is wrong with them.
const char *emheap_move_mappings(const emheap_buffer *mappings, const emheap_buffer *moves,
                                 emheap_buffer *out);

#endif
