// The copy of the linker's module that llvm-symbolizer reads, without what would mislead it.
//
// Several object files can define one inline or weak function. wasm-ld keeps one copy of the code,
// but points the DWARF of every copy at it. A copy that was compiled to more bytes then covers the
// functions that follow too, and llvm-symbolizer would answer for those from the wrong file.
//
// llvm-symbolizer also takes the outermost function's name and start from the symbols, if there are
// any. Some releases look those up by another kind of address, and so find some other function.
#ifndef EMHEAP_SYMBOLIZE_DWARF_MODULE_H
#define EMHEAP_SYMBOLIZE_DWARF_MODULE_H

#include "wasm/module.h"

// Appends a copy of the module that has no exports or names, and whose .debug_ranges has no range
// that starts where a function does and ends elsewhere.
void emheap_write_dwarf_module(const emheap_module *module, emheap_buffer *out);

#endif
