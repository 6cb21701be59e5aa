#include "recording/counters.h"

#include <string.h>

_Static_assert(sizeof(emheap_stats) <= EMHEAP_MAX_COUNTERS * sizeof(uint64_t),
               "a snapshot has no room for all the counters");

void emheap_read_profile_stats(const emheap_profile *profile, emheap_stats *stats) {
  emheap_metrics total = emheap_heap_metrics(&profile->stacks, 0);
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    total.metrics[metric] = emheap_profile_round(profile, 0, total.metrics[metric]);
  }
  stats->live_bytes = total.metrics[EMHEAP_LIVE_BYTES];
  stats->live_blocks = total.metrics[EMHEAP_LIVE_BLOCKS];
  stats->peak_bytes = total.metrics[EMHEAP_PEAK_BYTES];
  stats->total_bytes = total.metrics[EMHEAP_TOTAL_BYTES];
  stats->total_blocks = total.metrics[EMHEAP_TOTAL_BLOCKS];
  stats->freed_blocks = stats->total_blocks - stats->live_blocks;
  stats->temporary_blocks = total.metrics[EMHEAP_TEMPORARY_BLOCKS];
  stats->allocation_sites = emheap_stacks_in_use(&profile->stacks);
  stats->untracked_blocks = profile->untracked_blocks;
  stats->untracked_bytes = profile->untracked_bytes;
  stats->sample_bytes = profile->sample_interval;
}

void emheap_set_counters(emheap_counters_field *counters, const emheap_stats *stats) {
  memcpy(counters->values, stats, sizeof *stats);
  counters->count = sizeof *stats / sizeof(uint64_t);
}

emheap_stats emheap_get_counters(const emheap_counters_field *counters) {
  emheap_stats stats;
  memcpy(&stats, counters->values, sizeof stats);
  return stats;
}

void emheap_record_loaded_mark(emheap_recorder *recorder, const char *label, uint64_t microseconds,
                               bool is_change) {
  emheap_stats stats = {0};
  emheap_read_profile_stats(recorder->profile, &stats);
  // The totals may be missing.
  stats.freed_blocks =
      stats.total_blocks > stats.live_blocks && !is_change ? stats.freed_blocks : 0;
  emheap_new_snapshot snapshot = {.kind = EMHEAP_RECORD_MARK,
                                  .fields = {.microseconds = microseconds,
                                             .label = emheap_text_field_of(emheap_string_of(label)),
                                             .max_live_bytes = stats.live_bytes}};
  emheap_set_counters(&snapshot.fields.counters, &stats);
  emheap_record_snapshot(recorder, &snapshot);
}
