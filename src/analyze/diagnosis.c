#include "analyze/diagnosis.h"

#include <math.h>
#include <stdlib.h>

#include "analyze/heap_size.h"
#include "analyze/unreachable.h"

// Free space is worth a finding when it is at least this many bytes, and this share of the heap.
static const double LEAST_FREE_BYTES = 1024 * 1024;
static const double LEAST_FREE_SHARE = 1.0 / 8;

// A hole is small when it is under this share of all free space.
static const double SMALL_HOLE_SHARE = 1.0 / 16;

static void add(emheap_diagnosis *diagnosis, emheap_finding_kind kind) {
  diagnosis->findings[diagnosis->count++] = kind;
}

static bool is_certain(const emheap_check *check) {
  bool certain = false;
  for (uint32_t i = 0; i < check->stack_count; i++) {
    certain |= !check->stacks.items[i].may_be_filling;
  }
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_growing_gauge, check->gauges); i++) {
    certain |= EMHEAP_ITEMS(emheap_growing_gauge, check->gauges)[i].rises > 1;
  }
  return certain;
}

// Returns whether the heap's free space is growing.
static bool find_growth(emheap_diagnosis *diagnosis, const emheap_verdict *verdict) {
  bool leaks = false;
  bool heap_grows = false;
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_check, verdict->checks); i++) {
    const emheap_check *check = &EMHEAP_ITEMS(emheap_check, verdict->checks)[i];
    if (!check->passed && check->kind == EMHEAP_CHECK_HEAP_GROWTH) {
      heap_grows = true;
    } else if (!check->passed && check->kind == EMHEAP_CHECK_INSTANCES) {
      add(diagnosis, EMHEAP_FINDING_INSTANCES);
    } else if (!check->passed && emheap_is_of_growth(check)) {
      leaks = true;
      diagnosis->is_leak_certain |= is_certain(check);
    }
  }
  if (leaks) {
    add(diagnosis, EMHEAP_FINDING_LEAK);
  }
  if (heap_grows) {
    add(diagnosis, EMHEAP_FINDING_HEAP_GROWTH);
  }
  return heap_grows;
}

// Adds the findings that explain at least `least` bytes, and clears their `bytes`.
static void add_largest_first(emheap_diagnosis *diagnosis, double *bytes, double least) {
  for (;;) {
    int largest = 0;
    for (int kind = 1; kind < EMHEAP_FINDING_KINDS; kind++) {
      largest = bytes[kind] > bytes[largest] ? kind : largest;
    }
    if (bytes[largest] < least) {
      return;
    }
    add(diagnosis, (emheap_finding_kind)largest);
    bytes[largest] = 0;
  }
}

// Tells scattered free space, which is fragmentation, from free space in large pieces, which is
// left over from the peak or from the copy of a realloc.
static void find_free_space(emheap_diagnosis *diagnosis, const emheap_view *view) {
  emheap_memory_breakdown *breakdown = emheap_new_array(0, sizeof *breakdown);
  emheap_breakdown_at(view->filter.recording, view->snapshot, breakdown);
  double free_bytes = (double)breakdown->accounts[EMHEAP_IN_HOLES];
  for (int size_class = 0; size_class < EMHEAP_SIZE_CLASSES; size_class++) {
    if (ldexp(1, size_class) - 1 < SMALL_HOLE_SHARE * free_bytes) {
      diagnosis->scattered_bytes += (double)breakdown->fragmentation.holes[size_class].bytes;
      diagnosis->small_holes += (double)breakdown->fragmentation.holes[size_class].count;
    }
  }
  // Free space that was never live, as mimalloc keeps, is neither.
  double peak = (double)emheap_stats_at(view->filter.recording, view->snapshot).peak_bytes;
  double given_back = fmin(free_bytes, peak - (double)breakdown->accounts[EMHEAP_IN_BLOCKS]) -
                      diagnosis->scattered_bytes;
  double least = fmax(LEAST_FREE_BYTES, LEAST_FREE_SHARE * emheap_heap_size(breakdown));
  // The peak counts one block of a realloc, so the other explains what the peak does not.
  if (view->snapshot) {
    diagnosis->moving_realloc =
        emheap_snapshot_at(view->filter.recording, view->snapshot)->moving_realloc;
  }
  double copied = fmin(free_bytes - diagnosis->scattered_bytes,
                       (double)diagnosis->moving_realloc.held_bytes - peak);
  add_largest_first(
      diagnosis,
      (double[EMHEAP_FINDING_KINDS]){[EMHEAP_FINDING_FRAGMENTATION] = diagnosis->scattered_bytes,
                                     [EMHEAP_FINDING_HIGH_WATER_MARK] = given_back,
                                     [EMHEAP_FINDING_MOVING_REALLOC] = copied},
      least);
  free(breakdown);
}

emheap_diagnosis emheap_diagnose(const emheap_rules *rules, const emheap_verdict *verdict) {
  emheap_diagnosis diagnosis = {0};
  const emheap_recording *recording = rules->view.filter.recording;
  if (emheap_first_labelled(recording, rules->view.snapshot, EMHEAP_LABEL_STACK_OVERFLOW)) {
    add(&diagnosis, EMHEAP_FINDING_STACK_OVERFLOW);
  }
  if (!find_growth(&diagnosis, verdict)) {
    find_free_space(&diagnosis, &rules->view);
  }
  if (!rules->is_waived[EMHEAP_CHECK_OUT_OF_MEMORY]) {
    diagnosis.out_of_memory_snapshot =
        emheap_first_labelled(recording, rules->view.snapshot, EMHEAP_LABEL_OUT_OF_MEMORY);
  }
  if (diagnosis.out_of_memory_snapshot) {
    add(&diagnosis, EMHEAP_FINDING_OUT_OF_MEMORY);
  }
  if (verdict->ending != EMHEAP_ENDING_WELL && verdict->ending != EMHEAP_ENDING_STACK_OVERFLOW) {
    add(&diagnosis, EMHEAP_FINDING_UNFINISHED);
  }
  if (diagnosis.count == 0) {
    add(&diagnosis, verdict->passed ? EMHEAP_FINDING_LEVEL : EMHEAP_FINDING_UNDECIDED);
  }
  if (rules->graph) {
    diagnosis.unreachable = emheap_rank_unreachable(&rules->view.filter, rules->graph);
  }
  if (diagnosis.unreachable.count > 0) {
    add(&diagnosis, EMHEAP_FINDING_UNREACHABLE);
  }
  return diagnosis;
}
