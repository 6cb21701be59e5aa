// The "mappings" of a wasm source map: one line of segments, whose column is an offset in the wasm.
// The JSON around them is the link flag's business.
#ifndef EMHEAP_SOURCE_MAP_H
#define EMHEAP_SOURCE_MAP_H

#include "stamp/bytes.h"

// Writes the mappings again for code that has moved. Returns NULL, or what is wrong with them.
const char *emheap_move_mappings(const emheap_buffer *mappings, const emheap_buffer *moves,
                                 emheap_buffer *out);

#endif
