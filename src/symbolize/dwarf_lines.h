// The questions for llvm-symbolizer, and its answers. src/port runs the program.
#ifndef EMHEAP_SYMBOLIZE_DWARF_LINES_H
#define EMHEAP_SYMBOLIZE_DWARF_LINES_H

#include "symbolize/call_sites.h"

// A call site has one of these for the wasm function, and one for each function inlined there.
typedef struct {
  emheap_string function;
  emheap_string function_file; // where the function is defined; empty if unknown
  emheap_string file;          // that the line is in; empty if unknown
  uint32_t line;               // 0 if unknown
} emheap_source_location;

// Appends a line for each call site: its offset in the file, and its offset in the code section.
void emheap_write_dwarf_addresses(const emheap_call_sites *sites, emheap_buffer *out);

// Removes the first answer from `answers`, which is llvm-symbolizer's --verbose output, and appends
// its locations, innermost first. Their strings point into that text. Returns the address at which
// the outermost function starts, or 0 if the answer does not say.
uint32_t emheap_read_dwarf_answer(emheap_string *answers, emheap_buffer *locations);

// Removes the first line from `text`, and returns it. A line with no newline counts as none.
emheap_string emheap_take_line(emheap_string *text);

#endif
