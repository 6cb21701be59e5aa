#include "model/sampler.h"

#include <math.h>

#include "base/hash.h"

uint64_t emheap_random_next(uint64_t *state) {
  *state += UINT64_C(0x9e3779b97f4a7c15);
  return emheap_hash_add(emheap_hash_add(emheap_hash_add(*state, 0), 0), 0);
}

void emheap_sampler_draw(emheap_sampler *sampler, uint64_t interval) {
  // Above 0 and at most 1, so that its logarithm is finite.
  double uniform = (double)((emheap_random_next(&sampler->random) >> 11) + 1) * 0x1p-53;
  sampler->gap = (uint64_t)(-log(uniform) * (double)interval);
}

emheap_weight emheap_sample_weight(uint64_t size, uint64_t interval) {
  double chance = -expm1(-(double)emheap_sampled_size(size) / (double)interval);
  double blocks = (1 << EMHEAP_FRACTION_BITS) / chance;
  return (emheap_weight){.bytes = (uint64_t)rint(blocks * (double)size),
                         .blocks = (uint64_t)rint(blocks)};
}
