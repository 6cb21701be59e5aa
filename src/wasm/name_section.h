// Writes a module's name section again, with other names for its functions.
#ifndef EMHEAP_WASM_NAME_SECTION_H
#define EMHEAP_WASM_NAME_SECTION_H

#include "wasm/module.h"

// Supplies the new names.
typedef struct {
  uint32_t function_count; // may be more than the module had
  void (*append_name)(const void *context, uint32_t function, emheap_buffer *name);
  const void *context;
} emheap_name_source;

// Appends a whole section, which has the subsections of `old` but for the function names.
void emheap_write_name_section(const emheap_section *old, const emheap_name_source *names,
                               emheap_buffer *out);

#endif
