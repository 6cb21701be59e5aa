// Undoes what happens to a function's name between the source and the finished wasm. LTO numbers
// static functions. Binaryen adds a number to a name that two functions share, and garbles what is
// not ASCII. Only the names that the linker wrote tell Binaryen's changes from names that really
// look that way.
#ifndef EMHEAP_SYMBOLIZE_FUNCTION_NAMES_H
#define EMHEAP_SYMBOLIZE_FUNCTION_NAMES_H

#include "base/interner.h"
#include "wasm/module.h"

typedef struct {
  emheap_interner linked; // the names that the linker wrote
  emheap_buffer repaired; // holds the latest result, if that had to be built
} emheap_function_names;

// `linked` is the module as the linker wrote it. With NULL, Binaryen's changes are left in.
void emheap_function_names_init(emheap_function_names *names, const emheap_module *linked);

// The source's name for a function of the finished wasm. The result is good until the next call.
emheap_string emheap_function_names_restore(emheap_function_names *names, emheap_string name);

// The source's name for a function of the linker's module.
emheap_string emheap_linked_source_name(emheap_string name);

// Ends the life of the latest result too.
void emheap_function_names_free(emheap_function_names *names);

#endif
