#include "analyze/growth.h"

#include <math.h>
#include <stdlib.h>

// With an odd count, the mark in the middle is in neither half.
static uint32_t second_half(uint32_t count) { return count - count / 2; }

bool emheap_trend_needs(uint32_t mark, uint32_t count) {
  return mark == 0 || mark == second_half(count);
}

void emheap_trend_note(emheap_trend *trend, uint32_t mark, uint32_t count, double value) {
  if (mark == 0) {
    trend->first = trend->last = value;
  }
  trend->rises += value > trend->last;
  trend->fell |= value < trend->last;
  trend->last = value;
  int half = mark >= second_half(count);
  if (emheap_trend_needs(mark, count)) {
    trend->lowest[half] = trend->highest[half] = value;
  } else if (half == 1 || mark < count / 2) {
    trend->lowest[half] = fmin(trend->lowest[half], value);
    trend->highest[half] = fmax(trend->highest[half], value);
  }
}

double emheap_trend_growth(const emheap_trend *trend, uint32_t count) {
  if (!trend->fell) {
    return (trend->last - trend->first) / (count - 1);
  }
  double rise = fmin(trend->lowest[1] - trend->lowest[0], trend->highest[1] - trend->highest[0]);
  return fmax(rise, 0) / second_half(count);
}

// Live bytes and live blocks are metrics 0 and 1.
enum { FIGURES = 2 };

typedef struct {
  double live[FIGURES];
  emheap_trend trends[FIGURES];
  uint32_t stack;
  bool touched;
} series;

typedef struct {
  const emheap_recording *recording;
  const uint32_t *group_of;
  uint32_t *series_of;   // by group: index + 1. Most groups are only on the way to others.
  emheap_buffer all;     // series
  emheap_buffer touched; // uint32_t, since the last mark
} following;

static void apply(following *state, uint32_t snapshot) {
  for (emheap_changes changes = emheap_changes_in(state->recording, snapshot);
       emheap_next_change(&changes);) {
    uint32_t index = state->series_of[state->group_of[changes.stack]];
    if ((int)changes.metric >= FIGURES || index-- == 0) {
      continue;
    }
    series *own = &EMHEAP_ITEMS(series, state->all)[index];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): series_of says that it is there
    own->live[changes.metric] +=
        emheap_amount(state->recording, changes.stack, changes.cell.change);
    own->stack = (int64_t)changes.cell.change > 0 ? changes.stack : own->stack;
    if (!own->touched) {
      own->touched = true;
      emheap_append(&state->touched, &index, sizeof index);
    }
  }
}

static void note_mark(following *state, uint32_t mark, uint32_t count) {
  bool all = emheap_trend_needs(mark, count);
  uint32_t total = all ? EMHEAP_COUNT(series, state->all) : EMHEAP_COUNT(uint32_t, state->touched);
  for (uint32_t i = 0; i < total; i++) {
    series *own =
        &EMHEAP_ITEMS(series, state->all)[all ? i : EMHEAP_ITEMS(uint32_t, state->touched)[i]];
    own->touched = false;
    for (int figure = 0; figure < FIGURES; figure++) {
      emheap_trend_note(&own->trends[figure], mark, count, own->live[figure]);
    }
  }
  state->touched.size = 0;
}

static emheap_finding judge(const emheap_recording *recording, const series *own, uint32_t count) {
  double bytes = emheap_trend_growth(&own->trends[EMHEAP_LIVE_BYTES], count);
  double blocks = bytes > 0 ? emheap_trend_growth(&own->trends[EMHEAP_LIVE_BLOCKS], count) : 0;
  return (emheap_finding){.metrics = {bytes, blocks},
                          .rank = bytes,
                          .recording = recording,
                          .stack = own->stack,
                          .rises = own->trends[EMHEAP_LIVE_BYTES].rises};
}

emheap_findings emheap_growth(const emheap_selection *selection, const uint32_t *marks,
                              uint32_t count) {
  emheap_groups groups = {.likeness = EMHEAP_ACROSS_THREADS};
  uint32_t *group_of = emheap_group_stacks(&groups, selection);
  following state = {.recording = selection->recording,
                     .group_of = group_of,
                     .series_of = emheap_new_array(groups.paths.count, sizeof(uint32_t))};
  for (uint32_t stack = 1; stack <= emheap_stack_count(state.recording); stack++) {
    if (group_of[stack] && !state.series_of[group_of[stack]]) {
      emheap_append(&state.all, &(series){.stack = stack}, sizeof(series));
      state.series_of[group_of[stack]] = EMHEAP_COUNT(series, state.all);
    }
  }
  for (uint32_t mark = 0, snapshot = 1; mark < count; mark++) {
    for (; snapshot <= marks[mark]; snapshot++) {
      apply(&state, snapshot);
    }
    note_mark(&state, mark, count);
  }
  emheap_finding *items = emheap_new_array(groups.paths.count, sizeof *items);
  for (uint32_t i = 0; i < EMHEAP_COUNT(series, state.all); i++) {
    const series *own = &EMHEAP_ITEMS(series, state.all)[i];
    items[group_of[own->stack]] = judge(state.recording, own, count);
  }
  emheap_findings findings = emheap_rank_findings(items, &groups);
  free(group_of);
  free(state.series_of);
  emheap_buffer_free(&state.all);
  emheap_buffer_free(&state.touched);
  emheap_groups_free(&groups);
  return findings;
}
