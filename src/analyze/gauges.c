#include "analyze/gauges.h"

#include <stdlib.h>
#include <string.h>

#include "base/interner.h"

#define IS_JUDGED_OF(kind, unit, is_judged) is_judged,
static const bool IS_JUDGED[] = {EMHEAP_EACH_GAUGE_KIND(IS_JUDGED_OF)};

bool emheap_gauge_kind_has_bytes(uint32_t kind) {
  return strcmp(EMHEAP_GAUGE_UNIT_NAMES[kind], "bytes") == 0;
}

// A sum is no finding of its own when less than this share of its growth is left without a name.
static const double LEAST_UNNAMED_SHARE = 0.1;

static emheap_string id_of(const emheap_recording *recording, uint32_t gauge) {
  return emheap_recorded_text(recording, EMHEAP_ITEMS(emheap_text, recording->gauges)[gauge]);
}

// EMHEAP_GAUGE_KINDS for a kind that is not judged, or that a later release has added.
static uint32_t kind_of(const emheap_recording *recording, uint32_t gauge) {
  emheap_string id = id_of(recording, gauge);
  const char *colon = memchr(id.bytes, ':', id.size);
  emheap_string name = {id.bytes, colon ? (size_t)(colon - id.bytes) : id.size};
  uint32_t kind = 0;
  while (kind < EMHEAP_GAUGE_KINDS &&
         !emheap_string_equals(name, emheap_string_of(EMHEAP_GAUGE_KIND_NAMES[kind]))) {
    kind++;
  }
  return kind < EMHEAP_GAUGE_KINDS && IS_JUDGED[kind] ? kind : EMHEAP_GAUGE_KINDS;
}

// The number in `ids` of the gauge that a gauge is a part of: a file's folder, or all descriptors.
// 0 if there is none.
static uint32_t find_sum(const emheap_interner *ids, emheap_string part) {
  static const char FILE_KIND[] = "file:";
  emheap_buffer id = {0};
  if (emheap_string_starts_with(part, "open:")) {
    emheap_append(&id, "descriptors:", strlen("descriptors:"));
  } else if (emheap_string_starts_with(part, FILE_KIND)) {
    while (part.size > strlen(FILE_KIND) && part.bytes[part.size - 1] != '/') {
      part.size--;
    }
    emheap_append(&id, "folder:", strlen("folder:"));
    emheap_append(&id, part.bytes + strlen(FILE_KIND), part.size - strlen(FILE_KIND));
  }
  uint32_t number = id.size > 0 ? emheap_interner_find(ids, id.bytes, id.size) : 0;
  emheap_buffer_free(&id);
  return number;
}

// A gauge that grows and is judged.
typedef struct {
  emheap_growing_gauge growing;
  double in_parts; // the growth a cycle of its parts that grow
} growing_sum;

static bool is_all_named(const growing_sum *sum) {
  return sum->in_parts > (1 - LEAST_UNNAMED_SHARE) * sum->growing.per_cycle;
}

// Lists the growing gauges that are judged, with the growth of each passed on to those of its parts
// that grow. The total stays the same. Both lists are of emheap_growing_gauge.
static emheap_buffer name_by_parts(const emheap_recording *recording, const emheap_buffer *judged,
                                   const emheap_buffer *parts) {
  uint32_t count = EMHEAP_COUNT(emheap_growing_gauge, *judged);
  uint32_t part_count = EMHEAP_COUNT(emheap_growing_gauge, *parts);
  emheap_interner ids = {0};
  growing_sum *sums = emheap_new_array(count, sizeof *sums); // by number in `ids`
  for (uint32_t i = 0; i < count; i++) {
    emheap_growing_gauge own = EMHEAP_ITEMS(emheap_growing_gauge, *judged)[i];
    emheap_string id = id_of(recording, own.gauge);
    growing_sum *sum = &sums[emheap_intern(&ids, id.bytes, id.size)];
    own.per_cycle += sum->growing.per_cycle; // Two long names may have been cut to the same id.
    sum->growing = own;
  }
  uint32_t *sum_of = emheap_new_array(part_count, sizeof *sum_of);
  for (uint32_t i = 0; i < part_count; i++) {
    emheap_growing_gauge part = EMHEAP_ITEMS(emheap_growing_gauge, *parts)[i];
    sum_of[i] = find_sum(&ids, id_of(recording, part.gauge));
    sums[sum_of[i]].in_parts += part.per_cycle;
  }
  emheap_buffer found = {0};
  for (uint32_t i = 0; i < part_count; i++) {
    emheap_growing_gauge part = EMHEAP_ITEMS(emheap_growing_gauge, *parts)[i];
    const growing_sum *sum = &sums[sum_of[i]];
    if (sum_of[i]) {
      part.kind = sum->growing.kind;
      part.per_cycle *= is_all_named(sum) ? sum->growing.per_cycle / sum->in_parts : 1;
      emheap_append(&found, &part, sizeof part);
    }
  }
  for (growing_sum *sum = sums + 1; sum <= sums + ids.count; sum++) {
    if (!is_all_named(sum)) {
      sum->growing.per_cycle -= sum->in_parts;
      emheap_append(&found, &sum->growing, sizeof sum->growing);
    }
  }
  free(sums);
  free(sum_of);
  emheap_interner_free(&ids);
  return found;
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
  emheap_buffer judged = {0};
  emheap_buffer parts = {0};
  for (uint32_t gauge = 0; gauge < count; gauge++) {
    emheap_trend trend = emheap_judge_history(&histories[gauge], &context);
    emheap_growing_gauge growing = {gauge, kind_of(recording, gauge), trend.bytes, trend.rises, 0};
    if (trend.evidence != EMHEAP_LEVEL && growing.kind < EMHEAP_GAUGE_KINDS) {
      emheap_append(&judged, &growing, sizeof growing);
    } else if (trend.evidence != EMHEAP_LEVEL && trend.rises > 1 && trend.bytes > 0) {
      // A file that was written once has risen once, and is not what grows.
      emheap_append(&parts, &growing, sizeof growing);
    }
    emheap_buffer_free(&histories[gauge].steps);
  }
  emheap_buffer found = name_by_parts(recording, &judged, &parts);
  emheap_buffer_free(&judged);
  emheap_buffer_free(&parts);
  free(histories);
  return found;
}
