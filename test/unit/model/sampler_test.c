// One stack holds many tiny blocks, a few huge ones and some empty ones. Over seeded runs, the mean
// of each estimate must lie within four standard errors of the truth, and those must be small.
#include <math.h>

#include "runtime/blocks/live_heap.h"
#include "unit.h"

enum { RUNS = 400, BLOCKS = 50000, INTERVAL = 4096, HUGE_SIZE = 100000 };

static uint64_t size_of(uint64_t block) {
  static const uint64_t SMALL[] = {0, 8, 8, 24, 100};
  return block % 10000 == 0 ? HUGE_SIZE : SMALL[block % 5] + (block % 1000 == 1 ? INTERVAL : 0);
}

static void estimate(uint64_t seed, double *estimates) {
  static emheap_live_heap heap;
  emheap_arena arena;
  emheap_profile profile;
  emheap_arena_init(&arena, take_chunk, 4 << 20, 0);
  emheap_profile_init(&profile, &arena, NULL);
  profile.sample_interval = INTERVAL;
  emheap_live_init(&heap, &profile, 0, 0);
  emheap_sampler sampler = {.random = seed};
  emheap_sampler_draw(&sampler, INTERVAL);
  uint32_t node = emheap_profile_child(&profile, 0, frame_named(&profile, "mixed"));
  for (uint64_t block = 0; block < BLOCKS; block++) {
    if (emheap_sampler_takes(&sampler, size_of(block), INTERVAL)) {
      emheap_live_add(
          &heap, block * 8, size_of(block),
          emheap_stack_stats_at(&profile.stacks, emheap_profile_stack(&profile, node, 0)));
    }
  }
  emheap_metrics total = emheap_heap_metrics(&profile.stacks, 0);
  estimates[0] = (double)emheap_profile_round(&profile, 0, total.metrics[EMHEAP_LIVE_BYTES]);
  estimates[1] = (double)emheap_profile_round(&profile, 0, total.metrics[EMHEAP_LIVE_BLOCKS]);

  for (uint64_t block = 0; block < BLOCKS; block++) {
    emheap_block_entry *record = emheap_live_detach(&heap, block * 8);
    if (record) {
      emheap_live_free(&heap, block * 8, record, 0);
    }
  }
  total = emheap_heap_metrics(&profile.stacks, 0);
  CHECK(total.metrics[EMHEAP_LIVE_BYTES] == 0 && total.metrics[EMHEAP_LIVE_BLOCKS] == 0);
  free_chunks();
}

int main(void) {
  double truth[2] = {0, BLOCKS};
  for (uint64_t block = 0; block < BLOCKS; block++) {
    truth[0] += (double)size_of(block);
  }
  double sums[2] = {0};
  double squares[2] = {0};
  for (uint64_t seed = 0; seed < RUNS; seed++) {
    double estimates[2];
    estimate(seed << 40, estimates);
    for (int i = 0; i < 2; i++) {
      double error = estimates[i] / truth[i] - 1;
      sums[i] += error;
      squares[i] += error * error;
    }
  }
  for (int i = 0; i < 2; i++) {
    double standard_error = sqrt(squares[i]) / RUNS;
    CHECK(standard_error > 0 && standard_error < 0.01);
    CHECK(fabs(sums[i] / RUNS) < 4 * standard_error);
  }
  return 0;
}
