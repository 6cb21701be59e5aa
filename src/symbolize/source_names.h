// Undoes what happens to a function's name between the source and the finished wasm. Binaryen adds
// a number to a name that two functions share, and garbles what is not ASCII. Only the names that
// the linker wrote tell those from names that really look that way.
#ifndef EMHEAP_SYMBOLIZE_SOURCE_NAMES_H
#define EMHEAP_SYMBOLIZE_SOURCE_NAMES_H

#include "base/interner.h"
#include "instrument/module.h"

typedef struct {
  emheap_interner linked;
  emheap_buffer repaired;
} emheap_source_names;

// `linked` is the module as the linker wrote it, or NULL.
void emheap_source_names_init(emheap_source_names *names, const emheap_module *linked);

// The result is good until the next call.
emheap_string emheap_source_names_restore(emheap_source_names *names, emheap_string name);

void emheap_source_names_free(emheap_source_names *names);

#endif
