// Picks the blocks to record under sample=R, so that the estimates have no bias.
//
// Points fall on the stream of allocated bytes with exponential gaps of mean R, and a block is
// taken if one falls in it. For Z bytes that has the chance p = 1 − exp(−Z/R), whatever came
// before. So a taken block stands for 1/p blocks and Z/p bytes. Each is weighted before it is added
// to anything: scaling a stack's sum by its mean size would be wrong where sizes differ.
#ifndef EMHEAP_MODEL_SAMPLER_H
#define EMHEAP_MODEL_SAMPLER_H

#include "model/stack_stats.h"

typedef struct {
  uint64_t random;
  uint64_t gap; // whole bytes before the next point
} emheap_sampler;

uint64_t emheap_random_next(uint64_t *state);
void emheap_sampler_draw(emheap_sampler *sampler, uint64_t interval);

// In fixed point, with EMHEAP_FRACTION_BITS. The same size always gives the same weight.
emheap_weight emheap_sample_weight(uint64_t size, uint64_t interval);

// An empty block counts as one byte here, or it could never be taken.
static inline uint64_t emheap_sampled_size(uint64_t size) { return size + !size; }

// False, with nothing done, if the block is to be taken. A sampler that has drawn no gap passes
// none.
static inline bool emheap_sampler_skips(emheap_sampler *sampler, uint64_t size) {
  if (emheap_sampled_size(size) > sampler->gap) {
    return false;
  }
  sampler->gap -= emheap_sampled_size(size);
  return true;
}

static inline bool emheap_sampler_takes(emheap_sampler *sampler, uint64_t size, uint64_t interval) {
  if (emheap_sampler_skips(sampler, size)) {
    return false;
  }
  emheap_sampler_draw(sampler, interval);
  return true;
}

#endif
