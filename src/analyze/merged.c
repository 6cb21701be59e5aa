#include "analyze/merged.h"

#include <math.h>

#include "recording/recorder.h"

// Users name these marks, so none may change.
static const char *const MOMENT_LABELS[EMHEAP_MOMENTS] = {[EMHEAP_HALFWAY] = "halfway",
                                                          [EMHEAP_LAST] = "last"};
static const char GROWTH_LABEL[] = "growth an hour";

static const double MICROSECONDS_IN_HOUR = 3600e6;
static const double LARGEST_RECORDED = 0x1p62;

enum { LIVE_METRICS = 1 << EMHEAP_LIVE_BYTES | 1 << EMHEAP_LIVE_BLOCKS };

const char *emheap_why_cannot_merge(const emheap_recording *recording) {
  if (recording->merged.is_growth) {
    return "it holds growth, which does not add up. Merge the files that it was made of";
  }
  return recording->header.known_metrics & (1U << EMHEAP_LIVE_BYTES)
             ? NULL
             : "it was exported without its live bytes";
}

static void add_origin(emheap_merged *merged, emheap_origin origin) {
  if (merged->fields.sessions == 0) {
    emheap_append(&merged->build_id, origin.build_id.bytes, origin.build_id.size);
  } else if (!emheap_string_equals(origin.build_id, emheap_string_in(&merged->build_id))) {
    merged->build_id.size = 0;
  }
  if (origin.start_time && (!merged->start_time || origin.start_time < merged->start_time)) {
    merged->start_time = origin.start_time;
  }
}

void emheap_add_to_merged(emheap_merged *merged, const emheap_recording *recording,
                          const emheap_session_file *file) {
  uint64_t sessions = emheap_sessions_in(recording);
  for (int moment = 0; moment < EMHEAP_MOMENTS; moment++) {
    if (!emheap_shows_moment(file, (emheap_moment)moment)) {
      continue;
    }
    uint32_t snapshot = emheap_snapshot_for(file, recording, (emheap_moment)moment);
    emheap_origin origin = emheap_origin_at(recording, snapshot);
    emheap_stats stats = emheap_stats_at(recording, snapshot);
    merged->sums[moment].microseconds += (double)sessions * (double)origin.microseconds;
    merged->sums[moment].untracked_blocks += stats.untracked_blocks;
    merged->sums[moment].untracked_bytes += stats.untracked_bytes;
    if (moment == EMHEAP_LAST) {
      add_origin(merged, origin);
      merged->fields.sessions += sessions;
    }
  }
  if (emheap_sample_interval_of(recording) > merged->fields.sample_interval) {
    merged->fields.sample_interval = emheap_sample_interval_of(recording);
  }
  merged->lacking_metrics |= ~recording->header.known_metrics;
  emheap_add_to_sums(&merged->stacks, recording, file);
}

static emheap_stack_sum *sum_at(const emheap_merged *merged, uint32_t stack) {
  return &EMHEAP_ITEMS(emheap_stack_sum, merged->stacks.sums)[stack - 1];
}

// A stack that has shrunk gets 0, or one that merely stops shrinking would seem to begin to grow.
static void replace_with_growth(emheap_merged *merged, double hours) {
  for (uint32_t stack = 1; stack <= merged->stacks.stacks.count; stack++) {
    double *last = sum_at(merged, stack)->metrics[EMHEAP_LAST];
    const double *halfway = sum_at(merged, stack)->metrics[EMHEAP_HALFWAY];
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      last[metric] = fmax(0, last[metric] - halfway[metric]) / hours;
    }
  }
  merged->lacking_metrics |= ~(uint32_t)LIVE_METRICS;
}

// Clears the metrics that some file lacks, and returns a bound on the sum of any other.
static double settle_metrics(emheap_merged *merged) {
  double bound = 0;
  for (uint32_t stack = 1; stack <= merged->stacks.stacks.count; stack++) {
    double largest = 0;
    for (int moment = 0; moment < EMHEAP_MOMENTS; moment++) {
      double *metrics = sum_at(merged, stack)->metrics[moment];
      for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
        metrics[metric] = merged->lacking_metrics & (1U << metric) ? 0 : fmax(0, metrics[metric]);
        largest = fmax(largest, metrics[metric]);
      }
    }
    bound += largest;
  }
  return bound;
}

static void record_moment(const emheap_merged *merged, emheap_recorder *recorder,
                          emheap_moment moment) {
  emheap_profile *profile = recorder->profile;
  for (uint32_t id = 1; id <= profile->stacks.stack_count; id++) {
    emheap_stack_stats *stack = emheap_stack_stats_at(&profile->stacks, id);
    int fraction_bits = stack->heap == 0 && profile->sample_interval ? EMHEAP_FRACTION_BITS : 0;
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      stack->counts.metrics[metric] =
          (uint64_t)round(ldexp(sum_at(merged, id)->metrics[moment][metric], fraction_bits));
    }
  }
  profile->untracked_blocks = merged->sums[moment].untracked_blocks;
  profile->untracked_bytes = merged->sums[moment].untracked_bytes;
  double mean = round(merged->sums[moment].microseconds / (double)merged->fields.sessions);
  emheap_record_loaded_mark(recorder,
                            merged->fields.is_growth ? GROWTH_LABEL : MOMENT_LABELS[moment],
                            (uint64_t)fmin(mean, LARGEST_RECORDED), false);
}

static void put_fields(emheap_writer *writer, const void *fields) {
  emheap_put_merged_fields(writer, fields, NULL);
}

static void record(const emheap_merged *merged, emheap_profile *profile, emheap_writer *writer) {
  emheap_recorder recorder = {.profile = profile, .writer = writer};
  emheap_record_header(&recorder,
                       (emheap_header_fields){
                           .start_time = merged->start_time,
                           .known_metrics = EMHEAP_ALL_METRICS & ~merged->lacking_metrics,
                           .settings = emheap_text_field_of(emheap_string_of("{}")),
                       });
  emheap_record_origin(&recorder,
                       &(emheap_origin){.build_id = emheap_string_in(&merged->build_id)});
  emheap_put_record(writer, EMHEAP_RECORD_MERGED, put_fields, &merged->fields, NULL);
  emheap_record_labels(&recorder, emheap_string_in(&merged->labels));
  // No file says which of the blocks that were live halfway are live at the last.
  profile->ages.incomplete = true;
  if (!merged->fields.is_growth) {
    record_moment(merged, &recorder, EMHEAP_HALFWAY);
  }
  record_moment(merged, &recorder, EMHEAP_LAST);
  emheap_put_end(writer);
}

const char *emheap_write_merged(emheap_merged *merged, emheap_writer *writer) {
  double watched =
      merged->sums[EMHEAP_LAST].microseconds - merged->sums[EMHEAP_HALFWAY].microseconds;
  if (merged->fields.sessions == 0) {
    return "no file is left to add up";
  }
  if (merged->fields.is_growth && watched <= 0) {
    return "growth takes two uploads or snapshots of one session, and no session has them";
  }
  if (merged->fields.is_growth) {
    replace_with_growth(merged, watched / MICROSECONDS_IN_HOUR);
  }
  double bound = settle_metrics(merged);
  if (bound >= LARGEST_RECORDED) {
    return "the sums are too large for a recording. Merge fewer files";
  }
  emheap_loaded_profile model;
  emheap_loaded_init(&model);
  // Sums that are too large for fixed point have no need of fractions.
  if (ldexp(bound, EMHEAP_FRACTION_BITS) < LARGEST_RECORDED) {
    model.profile.sample_interval = merged->fields.sample_interval;
  }
  emheap_load_summed_stacks(&merged->stacks, &model);
  if (!model.error) {
    record(merged, &model.profile, writer);
  }
  return model.error;
}

void emheap_merged_free(emheap_merged *merged) {
  emheap_stack_sums_free(&merged->stacks);
  emheap_buffer_free(&merged->build_id);
  emheap_buffer_free(&merged->labels);
}
