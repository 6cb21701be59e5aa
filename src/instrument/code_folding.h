// Identical code folding, for the functions that can be in no call stack. wasm-opt would fold any
// two identical functions, and stacks would then show the wrong name for one of them. So the port
// turns wasm-opt's folding off, and this wins back most of the size.
#ifndef EMHEAP_INSTRUMENT_CODE_FOLDING_H
#define EMHEAP_INSTRUMENT_CODE_FOLDING_H

#include "instrument/stamp_plan.h"

// Points the calls and table entries of each duplicate at the first identical function, which
// leaves the duplicate for wasm-opt to drop. `bytes` are the module's own, and change in place.
void emheap_fold_identical_code(const emheap_stamp_plan *plan, uint8_t *bytes);

#endif
