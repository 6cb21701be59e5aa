// Finds the source lines of call sites, from DWARF or from a source map. DWARF wins if there is
// both.
#ifndef EMHEAP_SYMBOLIZE_SOURCE_LINES_H
#define EMHEAP_SYMBOLIZE_SOURCE_LINES_H

#include "base/bytes.h"

// Each may be empty.
typedef struct {
  emheap_buffer
      dwarf_lines;        // llvm-symbolizer's --verbose output, with an answer for each call site
  emheap_buffer mappings; // the "mappings" of a source map
  emheap_buffer sources;  // its "sources", each ending in a newline
} emheap_debug_info;

// A call site has one of these for the wasm function, and one for each function inlined there.
typedef struct {
  emheap_string function; // of no use in the outermost location, where the wasm's own name is right
  emheap_string file;     // empty if unknown
  uint32_t line;          // 0 if unknown
} emheap_source_location;

typedef struct {
  emheap_string dwarf_lines; // the answers that have not been read yet
  emheap_buffer mappings;    // emheap_mapping
  emheap_buffer sources;     // emheap_string
  emheap_buffer locations;   // emheap_source_location: the latest result, innermost first
} emheap_source_lines;

// `input` must outlive `lines`, whose strings point into it.
void emheap_source_lines_init(emheap_source_lines *lines, const emheap_debug_info *input);

// Fills `locations` for the next call site, in the order that llvm-symbolizer was asked. `call` is
// the call's file offset, and `function` that of the function it is in.
void emheap_source_lines_next(emheap_source_lines *lines, uint32_t function, uint32_t call);

// The file of the source map's first mapping from offset `from` up to `to`. Empty if there is none.
emheap_string emheap_source_lines_file_of(const emheap_source_lines *lines, uint32_t from,
                                          uint32_t to);

// Does not free the input.
void emheap_source_lines_free(emheap_source_lines *lines);

#endif
