// The wasm rewriter: adds the site table to a linked module, and stamps to its code.
#ifndef EMHEAP_INSTRUMENT_REWRITE_H
#define EMHEAP_INSTRUMENT_REWRITE_H

#include "symbolize/source_lines.h"

typedef struct {
  emheap_buffer wasm;
  emheap_buffer linked; // optional: see source_names.h
  emheap_buffer map;    // optional: see link_map.h
  emheap_debug_input debug;
  bool stamps; // With them, code moves, so DWARF is dropped.
} emheap_rewrite_input;

typedef struct {
  emheap_buffer wasm;
  emheap_buffer moves; // see moves.h
  const char *warning;
} emheap_rewrite_output;

// Returns NULL, or why the module cannot be rewritten. Free the output either way.
const char *emheap_rewrite(const emheap_rewrite_input *input, emheap_rewrite_output *output);
void emheap_rewrite_output_free(emheap_rewrite_output *output);

#endif
