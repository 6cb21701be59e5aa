#include "analyze/growth.h"

#include <stdlib.h>

#include "analyze/groups.h"
#include "analyze/trend.h"

// Only these two metrics are followed.
enum { LIVE_METRICS = 2 };
_Static_assert(EMHEAP_LIVE_BYTES == 0 && EMHEAP_LIVE_BLOCKS == 1,
               "a series is indexed by emheap_metric");

// One group of stacks over time.
typedef struct {
  double live[LIVE_METRICS];
  emheap_trend trends[LIVE_METRICS];
  uint32_t stack; // to show for the group: the one that grew last
  bool changed;   // since the last mark
} series;

// Replays a recording. At a mark only the series that have changed are visited, so that many marks
// and many stacks together stay cheap.
typedef struct {
  const emheap_recording *recording;
  const uint32_t *group_of; // by stack
  uint32_t *series_of;      // by group: an index into `all`, plus 1; 0 for a group without stacks
  emheap_buffer all;        // series
  emheap_buffer changed;    // uint32_t: the indexes of the series that have `changed` set
} replay;

static void apply_snapshot(replay *state, uint32_t snapshot) {
  for (emheap_changes changes = emheap_changes_in(state->recording, snapshot);
       emheap_next_change(&changes);) {
    uint32_t index = state->series_of[state->group_of[changes.stack]];
    if ((int)changes.metric >= LIVE_METRICS || index-- == 0) {
      continue;
    }
    series *group = &EMHEAP_ITEMS(series, state->all)[index];
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): series_of has only real indexes
    group->live[changes.metric] +=
        emheap_amount(state->recording, changes.stack, changes.cell.change);
    group->stack = (int64_t)changes.cell.change > 0 ? changes.stack : group->stack;
    if (!group->changed) {
      group->changed = true;
      emheap_append(&state->changed, &index, sizeof index);
    }
  }
}

static void add_mark(replay *state, uint32_t mark, uint32_t count) {
  bool all = emheap_trend_begins_half(mark, count);
  uint32_t total = all ? EMHEAP_COUNT(series, state->all) : EMHEAP_COUNT(uint32_t, state->changed);
  for (uint32_t i = 0; i < total; i++) {
    series *group =
        &EMHEAP_ITEMS(series, state->all)[all ? i : EMHEAP_ITEMS(uint32_t, state->changed)[i]];
    group->changed = false;
    for (int metric = 0; metric < LIVE_METRICS; metric++) {
      emheap_trend_add(&group->trends[metric], mark, count, group->live[metric]);
    }
  }
  state->changed.size = 0;
}

static emheap_ranked_stack growth_of(const emheap_recording *recording, const series *group,
                                     uint32_t count) {
  double bytes = emheap_trend_growth(&group->trends[EMHEAP_LIVE_BYTES], count);
  double blocks = bytes > 0 ? emheap_trend_growth(&group->trends[EMHEAP_LIVE_BLOCKS], count) : 0;
  return (emheap_ranked_stack){.metrics = {bytes, blocks},
                               .score = bytes,
                               .recording = recording,
                               .stack = group->stack,
                               .rises = group->trends[EMHEAP_LIVE_BYTES].rises};
}

emheap_ranking emheap_growth(const emheap_filter *filter, const uint32_t *marks, uint32_t count) {
  emheap_groups groups = {.grouping = EMHEAP_BY_LINE};
  uint32_t *group_of = emheap_group_stacks(&groups, filter);
  replay state = {.recording = filter->recording,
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
      apply_snapshot(&state, snapshot);
    }
    add_mark(&state, mark, count);
  }
  emheap_ranked_stack *items = emheap_new_array(groups.paths.count, sizeof *items);
  for (uint32_t i = 0; i < EMHEAP_COUNT(series, state.all); i++) {
    const series *group = &EMHEAP_ITEMS(series, state.all)[i];
    items[group_of[group->stack]] = growth_of(state.recording, group, count);
  }
  emheap_ranking ranking = emheap_rank(items, groups.paths.count);
  free(group_of);
  free(state.series_of);
  emheap_buffer_free(&state.all);
  emheap_buffer_free(&state.changed);
  emheap_groups_free(&groups);
  return ranking;
}
