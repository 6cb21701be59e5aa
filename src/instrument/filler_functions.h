// Keeps the profiler from changing how much the JS engine inlines in the app.
//
// V8 and JavaScriptCore take a module with few small functions to have been inlined already. Their
// inlining budget is lowest where a quarter of the functions are under 50 bytes, and highest where
// half are. The runtime adds larger functions, and stamps make small ones large, so a profiled app
// would get a lower budget than its plain build. *Fillers*, which are small and never called, bring
// the share back:
//
//     the app's own            200 functions,  80 small   40%
//     with runtime and stamps  500 functions, 140 small   28%
//     with 100 fillers         600 functions, 240 small   40%
#ifndef EMHEAP_INSTRUMENT_FILLER_FUNCTIONS_H
#define EMHEAP_INSTRUMENT_FILLER_FUNCTIONS_H

#include "instrument/stamp_plan.h"

// How many fillers a rewritten module needs. `code` is the content of its code section.
uint32_t emheap_count_fillers(const emheap_stamp_plan *plan, emheap_reader code);

// Appends fillers to the content of a code section. Their body suits a function of any type.
void emheap_append_fillers(emheap_buffer *code, uint32_t count);

#endif
