// Under callers=auto and callers=sampled, only some of a wasm stack's blocks have their JS callers.
// The rest are in an *uncaptured* stack, which starts at "(JS callers not captured)". Which blocks
// go where is chance, so growth is judged on their sum, and then shared among the callers.
#ifndef EMHEAP_ANALYZE_UNCAPTURED_H
#define EMHEAP_ANALYZE_UNCAPTURED_H

#include "analyze/cycles.h"
#include "analyze/filter.h"
#include "analyze/ranking.h"

// By stack: the uncaptured stack that has the same wasm frames, or 0. The caller frees the array.
uint32_t *emheap_uncaptured_twins(const emheap_filter *filter);

// Takes over a ranking of growth. Replaces each uncaptured stack in it by those of its twins that
// have kept blocks from the cycles, in proportion. Where none has, the uncaptured stack stays.
emheap_ranking emheap_share_among_callers(const emheap_recording *recording, emheap_ranking growth,
                                          const emheap_cycles *cycles, const uint32_t *twins);

#endif
