// Reads the symbol files of recording/symbols_format.h, as they are asked for by build id.
#ifndef EMHEAP_IMPORT_SYMBOLS_FILE_H
#define EMHEAP_IMPORT_SYMBOLS_FILE_H

#include "base/buffer.h"
#include "recording/format.h"

// The lists are indexed by id − 1. Every id in them exists, and every text is in memory.
typedef struct {
  emheap_buffer bytes;
  emheap_buffer functions;  // emheap_function_fields
  emheap_buffer frames;     // emheap_frame_fields
  emheap_buffer data_names; // emheap_string
} emheap_symbols;

// The host's way to a symbol file: returns its bytes, which the caller frees, or none.
typedef emheap_buffer (*emheap_symbols_finder)(emheap_string build_id);

// Forgets the files that have been read. `find` is asked once for each build id, and may be NULL.
void emheap_use_symbols(emheap_symbols_finder find);

// The symbols of the build whose id `raw_name` begins with. NULL if there is no whole file of that
// build.
const emheap_symbols *emheap_symbols_of(emheap_string raw_name);

#endif
