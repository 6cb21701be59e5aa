// Writes a module's name section again, with other names for its functions.
#ifndef EMHEAP_INSTRUMENT_NAME_SECTION_H
#define EMHEAP_INSTRUMENT_NAME_SECTION_H

#include "instrument/module.h"

typedef struct {
  uint32_t function_count;
  void (*append_name)(const void *context, uint32_t function, emheap_buffer *name);
  const void *context;
} emheap_naming;

void emheap_write_name_section(const emheap_section *old, const emheap_naming *naming,
                               emheap_buffer *out);

#endif
