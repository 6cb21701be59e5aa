// What a function's code shows when it is read once from start to end: the addresses that it loads
// from, and a limit. Branches are ignored, so these are hints to match, and no proof.
#ifndef EMHEAP_ATTACH_CODE_TRAITS_H
#define EMHEAP_ATTACH_CODE_TRAITS_H

#include "wasm/module.h"

// A value that is `offset` more than its origin. Position-independent code finds its variables
// from a global.
typedef struct {
  enum {
    EMHEAP_FROM_UNKNOWN,
    EMHEAP_FROM_ZERO,
    EMHEAP_FROM_GLOBAL,
    EMHEAP_FROM_FIRST_PARAMETER
  } origin;
  uint32_t global;
  uint32_t offset;
} emheap_value;

typedef struct {
  emheap_buffer loads; // the emheap_value of each i32.load's address, in order
  // What the first parameter is first compared with, so that it is either at most this or more. 0
  // if there is no such comparison before the first load.
  uint32_t parameter_limit;
} emheap_code_traits;

// A failure is left in the module's `error`. Free the result either way.
emheap_code_traits emheap_read_traits(const emheap_module *module, uint32_t function);
void emheap_traits_free(emheap_code_traits *traits);

// Whether the code loads from `offset` bytes past `base`.
bool emheap_loads_from(const emheap_code_traits *traits, emheap_value base, uint32_t offset);

// Whether the first load by the first parameter is from `offset` bytes past it.
bool emheap_first_loads_from_parameter(const emheap_code_traits *traits, int32_t offset);

#endif
