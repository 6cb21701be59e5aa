#include "analyze/gauges.h"

#include <stdlib.h>
#include <string.h>

#define IS_JUDGED_OF(kind, unit, is_judged) is_judged,
static const bool IS_JUDGED[] = {EMHEAP_EACH_GAUGE_KIND(IS_JUDGED_OF)};

bool emheap_gauge_kind_has_bytes(uint32_t kind) {
  return strcmp(EMHEAP_GAUGE_UNIT_NAMES[kind], "bytes") == 0;
}

// EMHEAP_GAUGE_KINDS for a kind that is not judged, or that a later release has added.
static uint32_t kind_of(const emheap_recording *recording, uint32_t gauge) {
  emheap_string id =
      emheap_recorded_text(recording, EMHEAP_ITEMS(emheap_text, recording->gauges)[gauge]);
  const char *colon = memchr(id.bytes, ':', id.size);
  emheap_string name = {id.bytes, colon ? (size_t)(colon - id.bytes) : id.size};
  uint32_t kind = 0;
  while (kind < EMHEAP_GAUGE_KINDS &&
         !emheap_string_equals(name, emheap_string_of(EMHEAP_GAUGE_KIND_NAMES[kind]))) {
    kind++;
  }
  return kind < EMHEAP_GAUGE_KINDS && IS_JUDGED[kind] ? kind : EMHEAP_GAUGE_KINDS;
}

emheap_buffer emheap_find_growing_gauges(const emheap_recording *recording,
                                         const emheap_cycles *cycles) {
  uint32_t count = EMHEAP_COUNT(emheap_text, recording->gauges);
  emheap_history *histories = emheap_new_array(count, sizeof *histories);
  for (uint32_t snapshot = 1, cycle = 0; snapshot <= cycles->marks[cycles->count]; snapshot++) {
    cycle += snapshot > cycles->marks[cycle];
    emheap_cursor cursor = emheap_cursor_in(
        recording, emheap_snapshot_at(recording, snapshot)->lists[EMHEAP_LIST_OF_GAUGES]);
    // Whatever its unit, a gauge is a sum of separate things, as a count of blocks is.
    for (emheap_cell cell = {0, 0}; emheap_next_cell(&cursor, &cell);) {
      double change = (double)(int64_t)cell.change;
      emheap_history_add(&histories[cell.key - 1], cycle, change, change);
    }
  }
  emheap_trend_context context = {.cycles = cycles->count, .is_mid_work = cycles->seconds > 0};
  for (uint32_t gauge = 0; gauge < count; gauge++) {
    context.noisy_count += emheap_is_noisy(&histories[gauge], cycles->count);
  }
  emheap_buffer found = {0};
  for (uint32_t gauge = 0; gauge < count; gauge++) {
    emheap_trend trend = emheap_judge_history(&histories[gauge], &context);
    emheap_growing_gauge growing = {gauge, kind_of(recording, gauge), trend.bytes, trend.rises};
    if (trend.evidence != EMHEAP_LEVEL && growing.kind < EMHEAP_GAUGE_KINDS) {
      emheap_append(&found, &growing, sizeof growing);
    }
    emheap_buffer_free(&histories[gauge].steps);
  }
  free(histories);
  return found;
}
