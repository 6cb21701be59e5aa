// Picks the blocks to record under sample=R, so that the estimates have no bias.
//
// Sample points fall on the stream of allocated bytes with exponential gaps of mean R, and a block
// is taken if a point falls in it. For a block of Z bytes that has the chance p = 1 − exp(−Z/R),
// whatever came before. So a taken block stands for 1/p blocks and Z/p bytes: its weight. Each
// block is weighted before it is added to anything, because scaling a stack's sum by its mean size
// would be wrong where sizes differ.
#ifndef EMHEAP_MODEL_SAMPLER_H
#define EMHEAP_MODEL_SAMPLER_H

#include "model/stack_stats.h"

// Weights are fractions, so a sampled heap's metrics are fixed-point numbers with this many bits
// after the point. Unlike floating point, a free then cancels its allocation exactly.
enum { EMHEAP_FRACTION_BITS = 16 };

// Each thread has its own.
typedef struct {
  uint64_t random; // the state for emheap_random_next
  uint64_t gap;    // whole bytes before the next sample point
} emheap_sampler;

// The next of a sequence of pseudo-random numbers. Any value of `*state` is a good seed.
uint64_t emheap_random_next(uint64_t *state);

// Draws a new gap. `interval` is R, in bytes.
void emheap_sampler_draw(emheap_sampler *sampler, uint64_t interval);

// A taken block's weight, in fixed point. The same size always gives the same weight, so the block
// table does not store it.
emheap_weight emheap_sample_weight(uint64_t size, uint64_t interval);

// The whole number nearest to a fixed-point one.
static inline uint64_t emheap_round_fraction(uint64_t value) {
  return (value + (1U << (EMHEAP_FRACTION_BITS - 1))) >> EMHEAP_FRACTION_BITS;
}

// An empty block counts as one byte here, or it could never be taken.
static inline uint64_t emheap_sampled_size(uint64_t size) { return size + !size; }

// The fast path. If no sample point falls in the block, moves past the block and returns true.
// Otherwise changes nothing. A sampler that has not drawn a gap yet skips no block.
static inline bool emheap_sampler_skips(emheap_sampler *sampler, uint64_t size) {
  if (emheap_sampled_size(size) > sampler->gap) {
    return false;
  }
  sampler->gap -= emheap_sampled_size(size);
  return true;
}

// Moves past the block, and says whether it is to be recorded.
static inline bool emheap_sampler_takes(emheap_sampler *sampler, uint64_t size, uint64_t interval) {
  if (emheap_sampler_skips(sampler, size)) {
    return false;
  }
  emheap_sampler_draw(sampler, interval);
  return true;
}

#endif
