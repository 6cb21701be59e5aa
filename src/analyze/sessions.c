#include "analyze/sessions.h"

#include <stdlib.h>

#include "recording/recorder.h"

emheap_session_file emheap_describe_session_file(const emheap_recording *recording,
                                                 uint32_t input) {
  uint32_t last = emheap_snapshot_count(recording);
  emheap_origin origin = emheap_origin_at(recording, last);
  emheap_stats stats = emheap_stats_at(recording, last);
  return (emheap_session_file){.session = origin.session,
                               .microseconds = origin.microseconds,
                               .live_bytes = stats.live_bytes,
                               .total_blocks = stats.total_blocks,
                               .snapshot_count = last,
                               .input = input,
                               .is_change = origin.is_change,
                               .is_trimmed = origin.is_trimmed};
}

// Of two files with one time, the one that says more comes later. 0 for a file and its copy.
static int compare_contents(const emheap_session_file *a, const emheap_session_file *b) {
  const uint64_t keys[][2] = {
      {a->session, b->session},       {a->microseconds, b->microseconds},
      {!a->is_change, !b->is_change}, {a->snapshot_count, b->snapshot_count},
      {a->live_bytes, b->live_bytes}, {a->total_blocks, b->total_blocks}};
  for (size_t i = 0; i < sizeof keys / sizeof *keys; i++) {
    if (keys[i][0] != keys[i][1]) {
      return keys[i][0] < keys[i][1] ? -1 : 1;
    }
  }
  return 0;
}

static int compare_files(const void *first, const void *second) {
  const emheap_session_file *a = first;
  const emheap_session_file *b = second;
  int order = compare_contents(a, b);
  return order ? order : (a->input > b->input) - (a->input < b->input);
}

// Whether `time` is nearer than `best` to half of `end`.
static bool is_nearer_to_half(uint64_t time, uint64_t best, uint64_t end) {
  uint64_t half = end / 2;
  return (time > half ? time - half : half - time) < (best > half ? best - half : half - best);
}

// Makes `files[chosen]` show its session, whose files begin at `files`, at a moment.
static void choose(emheap_session_file *files, uint32_t chosen, emheap_moment moment) {
  uint8_t rising = 0;
  for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
    rising |= (uint8_t)(emheap_metric_only_rises((emheap_metric)metric) << metric);
  }
  for (uint32_t i = 0; files[chosen].is_change && i < chosen; i++) {
    bool is_copy = compare_contents(&files[i], &files[i + 1]) == 0;
    files[i].metrics[moment] = files[i].is_change && !is_copy ? rising : 0;
  }
  files[chosen].metrics[moment] = EMHEAP_ALL_METRICS;
}

// A trimmed upload is chosen only for want of a whole one: beside that, its small stacks would seem
// to shrink, and "(stack not recorded)" to grow.
static void choose_in_session(emheap_session_file *files, uint32_t count) {
  uint32_t last = 0;
  for (uint32_t i = 1; i < count; i++) {
    last = files[last].is_trimmed || !files[i].is_trimmed ? i : last;
  }
  uint64_t end = files[last].microseconds;
  uint32_t halfway = last;
  // A recording has its own earlier snapshots.
  for (uint32_t i = 0; files[last].snapshot_count == 1 && files[i].microseconds < end; i++) {
    uint64_t best = files[halfway].microseconds;
    bool is_better = halfway == last || files[i].microseconds == best ||
                     is_nearer_to_half(files[i].microseconds, best, end);
    if (is_better && files[i].is_trimmed == files[last].is_trimmed) {
      halfway = i;
    }
  }
  choose(files, halfway, EMHEAP_HALFWAY);
  choose(files, last, EMHEAP_LAST);
}

void emheap_choose_session_files(emheap_session_file *files, uint32_t count) {
  if (count > 0) {
    qsort(files, count, sizeof *files, compare_files);
  }
  for (uint32_t first = 0, i = 0; i < count; i++) {
    if (i + 1 == count || !files[i].session || files[i + 1].session != files[i].session) {
      choose_in_session(files + first, i + 1 - first);
      first = i + 1;
    }
  }
}

uint32_t emheap_snapshot_for(const emheap_session_file *file, const emheap_recording *recording,
                             emheap_moment moment) {
  uint32_t last = emheap_snapshot_count(recording);
  if (moment == EMHEAP_LAST || !emheap_shows_moment(file, EMHEAP_LAST)) {
    return last;
  }
  uint32_t halfway = 1;
  for (uint32_t number = 2; number < last; number++) {
    if (is_nearer_to_half(emheap_snapshot_at(recording, number)->fields.microseconds,
                          emheap_snapshot_at(recording, halfway)->fields.microseconds,
                          emheap_snapshot_at(recording, last)->fields.microseconds)) {
      halfway = number;
    }
  }
  return halfway;
}
