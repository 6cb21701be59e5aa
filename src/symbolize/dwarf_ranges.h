// Takes the ranges of discarded functions out of the linker's DWARF.
//
// Several object files can define one inline or weak function. wasm-ld keeps one copy of the code,
// but points the DWARF of every copy at it. A copy that was compiled to more bytes then covers the
// functions that follow too, and llvm-symbolizer would answer for those from the wrong file.
#ifndef EMHEAP_SYMBOLIZE_DWARF_RANGES_H
#define EMHEAP_SYMBOLIZE_DWARF_RANGES_H

#include "wasm/module.h"

// Appends a copy of the module whose .debug_ranges has no range that starts where a function does
// and ends elsewhere.
void emheap_drop_discarded_ranges(const emheap_module *module, emheap_buffer *out);

#endif
