#include "analyze/cycles.h"

#include <string.h>

// To be judged over time, a recording needs this many automatic snapshots, over this long.
enum { FEWEST_SNAPSHOTS = 15, FEWEST_MICROSECONDS = 1000 * 1000 };

// Its time is cut into this many spans. The first few are the warm-up, and the last is left out
// too, because an app may free all that has piled up as it shuts down.
enum { SPANS = 30, WARMUP_SPANS = 3 };

bool emheap_has_label(const emheap_recording *recording, uint32_t snapshot, emheap_label label) {
  const emheap_snapshot_entry *entry = emheap_snapshot_at(recording, snapshot);
  return entry->is_mark &&
         emheap_string_equals(emheap_recorded_text(recording, entry->fields.label),
                              emheap_string_of(EMHEAP_LABEL_NAMES[label]));
}

uint32_t emheap_first_labelled(const emheap_recording *recording, uint32_t last,
                               emheap_label label) {
  for (uint32_t snapshot = 1; snapshot <= last; snapshot++) {
    if (emheap_has_label(recording, snapshot, label)) {
      return snapshot;
    }
  }
  return 0;
}

static uint64_t time_of(const emheap_recording *recording, uint32_t snapshot) {
  return emheap_snapshot_at(recording, snapshot)->fields.microseconds;
}

static void cut_into_spans(emheap_cycles *cycles, const emheap_recording *recording,
                           uint32_t last) {
  uint32_t automatic = 0;
  for (uint32_t snapshot = 1; snapshot <= last; snapshot++) {
    automatic += !emheap_snapshot_at(recording, snapshot)->is_mark;
  }
  if (automatic < FEWEST_SNAPSHOTS || time_of(recording, last) < time_of(recording, 1)) {
    return;
  }
  uint64_t start = time_of(recording, 1);
  uint64_t length = time_of(recording, last) - start;
  uint32_t found = 0;
  for (uint32_t span = WARMUP_SPANS, snapshot = 1; span < SPANS; span++) {
    while (snapshot + 1 < last &&
           time_of(recording, snapshot + 1) <= start + length / SPANS * span) {
      snapshot++;
    }
    if (found == 0 || cycles->marks[found - 1] != snapshot) {
      cycles->marks[found++] = snapshot;
    }
  }
  uint64_t from = time_of(recording, cycles->marks[0]);
  uint64_t to = time_of(recording, cycles->marks[found - 1]);
  if (length >= FEWEST_MICROSECONDS && found >= FEWEST_SNAPSHOTS - WARMUP_SPANS && to > from) {
    cycles->count = found - 1;
    cycles->seconds = (double)(to - from) / 1e6;
  }
}

emheap_cycles emheap_find_cycles(const emheap_recording *recording, uint32_t last,
                                 uint32_t warmup) {
  emheap_cycles cycles = {.marks = emheap_new_array(last, sizeof *cycles.marks)};
  // A series begins only when its first cycle ends, so a last start with no cycle changes nothing.
  for (uint32_t snapshot = 1, start = 0; snapshot <= last; snapshot++) {
    if (emheap_has_label(recording, snapshot, EMHEAP_LABEL_CYCLES_START)) {
      start = snapshot;
    } else if (emheap_has_label(recording, snapshot, EMHEAP_LABEL_CYCLE)) {
      cycles.recorded = start == cycles.marks[0] ? cycles.recorded + 1 : 1;
      cycles.marks[0] = start;
      cycles.marks[cycles.recorded] = snapshot;
    }
  }
  if (cycles.recorded == 0) {
    cut_into_spans(&cycles, recording, last);
  } else if (cycles.recorded >= (uint64_t)warmup + EMHEAP_FEWEST_CYCLES) {
    cycles.count = cycles.recorded - warmup;
    memmove(cycles.marks, cycles.marks + warmup, (cycles.count + 1) * sizeof *cycles.marks);
  }
  return cycles;
}
