// Undoes what happens to a function's name between the source and the finished wasm. LTO numbers
// static functions. Binaryen adds a number to a name that two functions share, and garbles what is
// not ASCII. Only the names that the linker wrote tell Binaryen's changes from names that really
// look that way.
#ifndef EMHEAP_SYMBOLIZE_FUNCTION_NAMES_H
#define EMHEAP_SYMBOLIZE_FUNCTION_NAMES_H

#include "symbolize/site_table_builder.h"
#include "wasm/module.h"

typedef struct {
  const emheap_module *module; // as the linker wrote it
  emheap_interner linked;      // the names that the linker wrote
  emheap_buffer first_indexes; // uint32_t, by an id of `linked` less 1: the first such function
  emheap_interner unnumbered;  // those names without LTO's numbers
  emheap_interner shared;      // those of `unnumbered` that several functions have
  emheap_buffer objects;       // emheap_string, for each function that is not an import; or empty
  emheap_buffer repaired;      // holds the latest result, if that had to be built
} emheap_function_names;

// `linked` is the module as the linker wrote it. With NULL, Binaryen's changes are left in. It and
// the linker's map must outlive `names`.
void emheap_function_names_init(emheap_function_names *names, const emheap_module *linked,
                                const emheap_buffer *link_map);

// The source's name for a function of the finished wasm. The result is good until the next call.
emheap_string emheap_function_names_restore(emheap_function_names *names, emheap_string name);

// For a function of the finished wasm that has no source file. All zeros unless the linker had
// several functions of that name. Ends the life of the latest result.
emheap_function_home emheap_function_names_home(emheap_function_names *names,
                                                const emheap_module *finished, uint32_t function);

// The source's name for a function of the linker's module.
emheap_string emheap_linked_source_name(emheap_string name);

// Ends the life of the latest result too.
void emheap_function_names_free(emheap_function_names *names);

#endif
