// The source lines of the calls that can allocate, from DWARF or from a source map.
#ifndef EMHEAP_SYMBOLIZE_SOURCE_LINES_H
#define EMHEAP_SYMBOLIZE_SOURCE_LINES_H

#include "instrument/plan.h"

// Each may be empty.
typedef struct {
  emheap_buffer symbols;  // llvm-symbolizer's answers for what emheap_list_calls listed
  emheap_buffer mappings; // a source map's
  emheap_buffer sources;  // its files, a line each
} emheap_debug_input;

typedef struct {
  emheap_string function; // of no use in the outermost place, where the wasm's own name is right
  emheap_string file;
  uint32_t line;
} emheap_place;

typedef struct {
  emheap_string symbols;  // not yet read
  emheap_buffer mappings; // emheap_mapping
  emheap_buffer sources;  // emheap_string
  emheap_buffer places;   // emheap_place: the latest result, innermost first
} emheap_source_lines;

// A line for each call that needs a frame: its offset in the file, then in the code section.
const char *emheap_list_calls(const emheap_buffer *wasm, emheap_buffer *out);

void emheap_source_lines_init(emheap_source_lines *lines, const emheap_debug_input *input);

// Fills `places` for the next of the listed calls. `function` is the offset of the one it is in.
void emheap_source_lines_next(emheap_source_lines *lines, uint32_t function, uint32_t call);

// The file in which the function that spans these offsets begins, if the source map says.
emheap_string emheap_source_lines_file_of(const emheap_source_lines *lines, uint32_t from,
                                          uint32_t to);

void emheap_source_lines_free(emheap_source_lines *lines);

#endif
