#include "model/sampler.h"

#include "base/hash.h"

uint64_t emheap_random_next(uint64_t *state) {
  *state += UINT64_C(0x9e3779b97f4a7c15);
  return emheap_hash_add(emheap_hash_add(emheap_hash_add(*state, 0), 0), 0);
}

// libc's log and expm1 would add 5 KB to an app's download. These two are as exact as needed.

// −ln(x), for x above 0 and at most 1.
static double negative_log(double x) {
  static const double LN_2 = 0.6931471805599453;
  double doublings = 0;
  while (x < 0.5) {
    x *= 2;
    doublings++;
  }
  double z = (1 - x) / (1 + x);
  double series = 0;
  for (int odd = 31; odd > 0; odd -= 2) {
    series = series * z * z + 1.0 / odd;
  }
  return doublings * LN_2 + 2 * z * series;
}

// 1 − exp(−x). If that is p, then for twice the x it is p(2 − p).
static double chance_of_point(double x) {
  int halvings = 0;
  for (; x > 0x1p-12; halvings++) {
    x /= 2;
  }
  double chance = x * (1 - x / 2 * (1 - x / 3 * (1 - x / 4)));
  while (halvings-- > 0) {
    chance *= 2 - chance;
  }
  return chance;
}

void emheap_sampler_draw(emheap_sampler *sampler, uint64_t interval) {
  // Above 0 and at most 1, so that its logarithm is finite.
  double uniform = (double)((emheap_random_next(&sampler->random) >> 11) + 1) * 0x1p-53;
  sampler->gap = (uint64_t)(negative_log(uniform) * (double)interval);
}

emheap_weight emheap_sample_weight(uint64_t size, uint64_t interval) {
  double chance = chance_of_point((double)emheap_sampled_size(size) / (double)interval);
  double blocks = (1 << EMHEAP_FRACTION_BITS) / chance;
  return (emheap_weight){.bytes = (uint64_t)(blocks * (double)size + 0.5),
                         .blocks = (uint64_t)(blocks + 0.5)};
}
