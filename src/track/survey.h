// Measures where the linear memory goes.
//
// Holes are the gaps between live blocks, so they are found the same way under every allocator, and
// without its lock. A block pins half of each hole beside it, unless it is over twice the hole's
// size. The hole at the program break is pinned by nothing.
#ifndef EMHEAP_SURVEY_H
#define EMHEAP_SURVEY_H

#include <stdbool.h>

#include "emheap.h"
#include "profile/space.h"

// The tables must be frozen. Unless it is `thorough` it reads no block, and keeps the last survey.
void emheap_measure_space(emheap_space *space, const emheap_stats *stats, bool thorough);

#endif
