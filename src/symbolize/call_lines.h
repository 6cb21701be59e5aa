// Finds the source lines of the finished wasm's call sites.
//
// DWARF is sound only as the linker wrote it. So a call's number (see call_numbers.h) leads to its
// *origin*, the call site in the linker's module, and the lines are that one's. Where wasm-opt has
// inlined the origin's function, the lines of the call that it replaced follow. Where it may have
// merged several calls into one, only what they have in common is kept.
//
// Without DWARF, the app's source map gives the innermost line.
#ifndef EMHEAP_SYMBOLIZE_CALL_LINES_H
#define EMHEAP_SYMBOLIZE_CALL_LINES_H

#include "symbolize/dwarf_lines.h"
#include "symbolize/function_names.h"

// Everything that it points to must outlive the emheap_call_lines.
typedef struct {
  const emheap_call_sites *sites;  // of the finished wasm
  const emheap_buffer *mappings;   // emheap_mapping, of the finished wasm, with the call numbers
  emheap_string sources;           // of the app's source map, each ending in a newline; or empty
  const emheap_call_sites *linked; // of the linker's module. NULL if there is no DWARF.
  bool has_linked_code;      // The finished wasm has that module's code, and needs no call numbers.
  emheap_string dwarf_lines; // llvm-symbolizer's answer for each of those
  emheap_function_names *names;
} emheap_line_input;

typedef struct {
  emheap_line_input input;
  emheap_buffer sources;   // emheap_string
  emheap_buffer origins;   // by call number; private to call_lines.c
  emheap_buffer locations; // emheap_source_location, of all origins
  uint32_t *numbers;       // by call of the finished wasm
  uint32_t *only_calls;    // by linked function: 1 + the number of its one call, or else 0
  emheap_buffer result;    // emheap_source_location
} emheap_call_lines;

void emheap_call_lines_init(emheap_call_lines *lines, emheap_line_input input);

// The emheap_source_location list of one of `function`'s calls, innermost first. The last is in
// that function. It is empty if no line can be trusted, and is good until the next call.
const emheap_buffer *emheap_call_lines_find(emheap_call_lines *lines, uint32_t function,
                                            uint32_t call);

// The file that a function of the finished wasm is defined in. Empty if unknown.
emheap_string emheap_call_lines_function_file(emheap_call_lines *lines, uint32_t function);

// Does not free the input.
void emheap_call_lines_free(emheap_call_lines *lines);

#endif
