// Tells the JS engine that the rewriter's checks seldom fail. The engine then moves the call that a
// check guards out of line, with the saving of registers that the call needs.
//
// The hints go into the custom section of WebAssembly's branch hinting, which an engine without
// that feature skips.
#ifndef EMHEAP_INSTRUMENT_BRANCH_HINTS_H
#define EMHEAP_INSTRUMENT_BRANCH_HINTS_H

#include "base/buffer.h"

// Starts as zeroes.
typedef struct {
  emheap_buffer functions; // the section's entries for the functions that have ended
  uint32_t function_count;
  emheap_buffer branches; // the hints of the function that is being written
  uint32_t branch_count;
} emheap_branch_hints;

// `offset` is that of an `if`, from the start of its function's declarations of locals. Offsets
// must rise within a function.
void emheap_hint_unlikely(emheap_branch_hints *hints, size_t offset);

// Gives the hints since the last call to this function. Indexes must rise.
void emheap_end_function_hints(emheap_branch_hints *hints, uint32_t function);

// Appends the section, if there is any hint. It must come before the code section.
void emheap_write_branch_hints(const emheap_branch_hints *hints, emheap_buffer *wasm);

void emheap_branch_hints_free(emheap_branch_hints *hints);

#endif
