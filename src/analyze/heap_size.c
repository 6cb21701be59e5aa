#include "analyze/heap_size.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analyze/trend.h"

// Any heap creeps a little as blocks of random sizes come and go. To count, its gain must be this
// many bytes, and this share of its size at the start.
static const double LEAST_GAIN = 256 * 1024;
static const double LEAST_SHARE = 0.2;

// A recorded list's keys count from 1.
typedef struct {
  uint64_t unused;
  emheap_memory_breakdown breakdown;
} breakdown_cells;

static void advance(const emheap_recording *recording, uint32_t after, uint32_t up_to,
                    breakdown_cells *cells) {
  emheap_add_changes(recording, EMHEAP_LIST_OF_BREAKDOWN, after, up_to, (uint64_t *)cells);
}

void emheap_breakdown_at(const emheap_recording *recording, uint32_t snapshot,
                         emheap_memory_breakdown *breakdown) {
  breakdown_cells *cells = emheap_new_array(0, sizeof *cells);
  advance(recording, 0, snapshot, cells);
  *breakdown = cells->breakdown;
  free(cells);
}

// Where not every block is known, the overhead is in EMHEAP_UNEXPLAINED.
double emheap_heap_size(const emheap_memory_breakdown *breakdown) {
  const uint64_t *accounts = breakdown->accounts;
  return (double)(int64_t)(accounts[EMHEAP_IN_BLOCKS] + accounts[EMHEAP_IN_OVERHEAD] +
                           accounts[EMHEAP_IN_HOLES] + accounts[EMHEAP_UNEXPLAINED]);
}

double emheap_largest_heap_size(const emheap_recording *recording, uint32_t last) {
  breakdown_cells *cells = emheap_new_array(0, sizeof *cells);
  double largest = 0;
  for (uint32_t snapshot = 1; snapshot <= last; snapshot++) {
    advance(recording, snapshot - 1, snapshot, cells);
    largest = fmax(largest, emheap_heap_size(&cells->breakdown));
  }
  free(cells);
  return largest;
}

double emheap_find_heap_growth(const emheap_recording *recording, const emheap_cycles *cycles) {
  breakdown_cells *cells = emheap_new_array(0, sizeof *cells);
  emheap_history size = {0};
  emheap_history holes = {0};
  for (uint32_t cycle = 0; cycle <= cycles->count; cycle++) {
    double size_before = emheap_heap_size(&cells->breakdown);
    double holes_before = (double)cells->breakdown.accounts[EMHEAP_IN_HOLES];
    advance(recording, cycle > 0 ? cycles->marks[cycle - 1] : 0, cycles->marks[cycle], cells);
    emheap_history_add(&size, cycle, emheap_heap_size(&cells->breakdown) - size_before, 0);
    emheap_history_add(&holes, cycle,
                       (double)cells->breakdown.accounts[EMHEAP_IN_HOLES] - holes_before, 0);
  }
  emheap_trend trend =
      emheap_judge_history(&size, &(emheap_trend_context){.cycles = cycles->count});
  emheap_shape free_space = emheap_shape_of(&holes, EMHEAP_STEP_BYTES, cycles->count);
  double gain = fmin(emheap_gain(&trend.byte_shape), emheap_gain(&free_space));
  // Free space that appears all at once is a batch of blocks that has been freed.
  bool is_gradual = free_space.rises > 1 && free_space.largest_step <= 0.7 * gain;
  bool grows = trend.evidence == EMHEAP_GROWING && !trend.is_slowing && is_gradual &&
               2 * gain >= emheap_gain(&trend.byte_shape) &&
               gain >= fmax(LEAST_GAIN, LEAST_SHARE * trend.byte_shape.first);
  emheap_buffer_free(&size.steps);
  emheap_buffer_free(&holes.steps);
  free(cells);
  return grows ? gain / cycles->count : 0;
}
