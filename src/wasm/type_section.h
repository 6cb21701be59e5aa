// Decodes a module's types. Those of wasm GC that are no function's, the structs and the arrays,
// keep their indexes and count as functions with no parameters.
#ifndef EMHEAP_WASM_TYPE_SECTION_H
#define EMHEAP_WASM_TYPE_SECTION_H

#include "base/bytes.h"

typedef struct {
  // From 1 up to the number of types. An indirect call can reach only functions whose type has the
  // signature of the call's. That may be a subtype, so all kinds of reference count as one here.
  uint32_t signature;
  uint32_t parameter_count;
  uint8_t first_parameter; // as emheap_read_value_type gives it, or 0 if there is none
  emheap_string encoding;  // the lists of parameters and results, as the module has them
} emheap_type;

// Appends an emheap_type to `types` for each type index.
void emheap_read_type_section(emheap_reader *reader, emheap_buffer *types);

#endif
