// One stack holds many tiny blocks, a few huge ones and some empty ones. Over seeded runs, the mean
// of each estimate must lie within four standard errors of the truth, and those must be small.
#include <math.h>

#include "runtime/blocks/live_heap.h"
#include "unit.h"

enum { RUNS = 400, BLOCKS = 50000, HUGE_SIZE = 100000 };

// All sizes and addresses are multiplied by this. 128 gives the interval of preset=production.
static uint64_t scale;
#define INTERVAL (4096 * scale)

static uint64_t size_of(uint64_t block) {
  const uint64_t SMALL[] = {scale > 1, 8, 8, 24, 100};
  return block % 10000 == 0 ? HUGE_SIZE * scale
                            : SMALL[block % 5] * scale + (block % 1000 == 1 ? INTERVAL : 0);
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
          &heap, block * 8 * scale, size_of(block),
          emheap_stack_stats_at(&profile.stacks, emheap_profile_stack(&profile, node, 0)));
    }
  }
  emheap_metrics total = emheap_heap_metrics(&profile.stacks, 0);
  estimates[0] = (double)emheap_profile_round(&profile, 0, total.metrics[EMHEAP_LIVE_BYTES]);
  estimates[1] = (double)emheap_profile_round(&profile, 0, total.metrics[EMHEAP_LIVE_BLOCKS]);

  for (uint64_t block = 0; block < BLOCKS; block++) {
    emheap_block_entry *record = emheap_live_detach(&heap, block * 8 * scale);
    if (record) {
      emheap_live_free(&heap, block * 8 * scale, record, 0);
    }
  }
  total = emheap_heap_metrics(&profile.stacks, 0);
  CHECK(total.metrics[EMHEAP_LIVE_BYTES] == 0 && total.metrics[EMHEAP_LIVE_BLOCKS] == 0);
  free_chunks();
}

static void check_estimates(void) {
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
}

// The sampler has its own logarithm and exponential, which must agree with libc's.
static void check_arithmetic(void) {
  for (uint64_t size = 1; size < UINT64_C(1) << 32; size += size / 3 + 1) {
    double blocks = (1 << EMHEAP_FRACTION_BITS) / -expm1(-(double)size / 524288);
    CHECK(fabs((double)emheap_sample_weight(size, 524288).blocks - blocks) < 0.501);
  }
  emheap_sampler sampler = {0};
  for (int i = 0; i < 10000; i++) {
    double uniform =
        (double)((emheap_random_next(&(uint64_t){sampler.random}) >> 11) + 1) * 0x1p-53;
    emheap_sampler_draw(&sampler, 1 << 30);
    CHECK(fabs((double)sampler.gap + 0.5 + log(uniform) * (1 << 30)) < 0.501);
  }
}

// The heap has a budget of 2 MB. Returns a stack for its blocks.
static emheap_stack_stats *start_sampled_heap(emheap_live_heap *heap) {
  static emheap_arena arena;
  static emheap_profile profile;
  emheap_arena_init(&arena, take_chunk, 2 << 20, 0);
  emheap_profile_init(&profile, &arena, NULL);
  profile.sample_interval = 524288;
  emheap_live_init(heap, &profile, 0, 0);
  return emheap_stack_stats_at(&profile.stacks, 1);
}

// 20,000 samples all over 2 GB, at addresses that differ in every bit, fit in a small budget.
static void check_sparse_table(void) {
  enum { SAMPLES = 20000, STRIDE = 107371 };
  static emheap_live_heap heap;
  emheap_stack_stats *stack = start_sampled_heap(&heap);
  for (uint64_t i = 0; i < SAMPLES; i++) {
    CHECK(emheap_live_add(&heap, i * STRIDE, i, stack) == EMHEAP_ADDED);
  }
  for (uint64_t i = 0; i < SAMPLES; i++) {
    CHECK(!emheap_live_detach(&heap, (i * STRIDE) ^ (1U << i % 16)));
    CHECK(emheap_block_size(emheap_live_detach(&heap, i * STRIDE)) == i);
  }
  free_chunks();
}

// The filter knows of every block, and forgets those that are freed, until a counter is full.
static void check_filter(void) {
  enum { FIRST = 0x10020, APART = 256 * 1024, TOO_MANY = 300 };
  static emheap_live_heap heap;
  static emheap_address_filter filter;
  emheap_stack_stats *stack = start_sampled_heap(&heap);
  heap.filter = &filter;
  for (uint64_t count = 3; count <= TOO_MANY; count += TOO_MANY - 3) {
    for (uint64_t i = 0; i < count; i++) {
      CHECK(emheap_live_add(&heap, FIRST + i * APART, 8, stack) == EMHEAP_ADDED);
    }
    CHECK(emheap_live_add(&heap, FIRST, 8, stack) == EMHEAP_REPLACED);
    CHECK(!*emheap_filter_count(&filter, FIRST + 16));
    for (uint64_t i = 0; i < count; i++) {
      uint64_t address = FIRST + i * APART;
      CHECK(*emheap_filter_count(&filter, address));
      emheap_live_free(&heap, address, emheap_live_detach(&heap, address), 0);
    }
    CHECK(*emheap_filter_count(&filter, FIRST) == (count == TOO_MANY ? UINT8_MAX : 0));
  }
  free_chunks();
}

int main(void) {
  check_filter();
  check_arithmetic();
  check_sparse_table();
  for (scale = 1; scale <= 128; scale *= 128) {
    check_estimates();
  }
  return 0;
}
