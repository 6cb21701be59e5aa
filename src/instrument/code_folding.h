// Of two functions with one body, wasm-opt keeps one, which would then carry its twin's name. So it
// is told to merge none, and this stands in for it among the functions that can be in no stack.
#ifndef EMHEAP_INSTRUMENT_CODE_FOLDING_H
#define EMHEAP_INSTRUMENT_CODE_FOLDING_H

#include "instrument/plan.h"

// Points the calls and table entries of each at its first twin, so that wasm-opt drops the rest.
// `bytes` are the module's own, and are changed in place.
void emheap_merge_twins(const emheap_plan *plan, uint8_t *bytes);

#endif
