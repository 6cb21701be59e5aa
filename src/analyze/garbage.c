#include "analyze/garbage.h"

#include <stdlib.h>

#include "analyze/groups.h"

// What one group of stacks has lost in the collection at hand.
typedef struct {
  double bytes, blocks;
  uint32_t stack; // one of the group's; 0 until the group changes
} loss;

// Only the groups that have changed are visited, so that many collections and many stacks together
// stay cheap.
typedef struct {
  const emheap_recording *recording;
  uint32_t *group_of;           // by stack
  loss *losses;                 // by group
  emheap_buffer changed;        // uint32_t: the groups whose loss has a stack
  emheap_ranked_stack *largest; // by group: its largest loss so far
} tally;

static void add_snapshot(tally *state, uint32_t snapshot) {
  for (emheap_changes changes = emheap_changes_in(state->recording, snapshot);
       emheap_next_change(&changes);) {
    uint32_t group = state->group_of[changes.stack];
    if (group == 0) {
      continue;
    }
    loss *lost = &state->losses[group];
    if (lost->stack == 0) {
      lost->stack = changes.stack;
      emheap_append(&state->changed, &group, sizeof group);
    }
    double change = emheap_amount(state->recording, changes.stack, changes.cell.change);
    lost->bytes -= changes.metric == EMHEAP_LIVE_BYTES ? change : 0;
    lost->blocks -= changes.metric == EMHEAP_LIVE_BLOCKS ? change : 0;
  }
}

// Returns the bytes that the collection freed, and clears the losses for the next.
static double end_collection(tally *state) {
  double bytes = 0;
  for (uint32_t i = 0; i < EMHEAP_COUNT(uint32_t, state->changed); i++) {
    uint32_t group = EMHEAP_ITEMS(uint32_t, state->changed)[i];
    loss lost = state->losses[group];
    bytes += lost.bytes > 0 ? lost.bytes : 0;
    if (lost.bytes > state->largest[group].score) {
      state->largest[group] = (emheap_ranked_stack){
          .metrics = {[EMHEAP_LIVE_BYTES] = lost.bytes, [EMHEAP_LIVE_BLOCKS] = lost.blocks},
          .score = lost.bytes,
          .recording = state->recording,
          .stack = lost.stack};
    }
    state->losses[group] = (loss){0};
  }
  state->changed.size = 0;
  return bytes;
}

// The first mark after a snapshot, or 0 if the recording ends before one.
static uint32_t next_mark(const emheap_recording *recording, uint32_t snapshot) {
  while (++snapshot <= emheap_snapshot_count(recording)) {
    if (emheap_snapshot_at(recording, snapshot)->is_mark) {
      return snapshot;
    }
  }
  return 0;
}

emheap_garbage emheap_find_garbage(const emheap_filter *filter, const uint32_t *marks,
                                   uint32_t count) {
  emheap_groups groups = {.grouping = EMHEAP_BY_LINE};
  tally state = {.recording = filter->recording, .group_of = emheap_group_stacks(&groups, filter)};
  state.losses = emheap_new_array(groups.paths.count, sizeof *state.losses);
  state.largest = emheap_new_array(groups.paths.count, sizeof *state.largest);
  emheap_garbage garbage = {.freed = emheap_new_array(count, sizeof *garbage.freed)};
  for (uint32_t i = 0; i < count; i++) {
    uint32_t end = next_mark(state.recording, marks[i]);
    for (uint32_t snapshot = marks[i] + 1; snapshot <= end; snapshot++) {
      add_snapshot(&state, snapshot);
    }
    garbage.freed[i] = end_collection(&state);
    garbage.most = garbage.freed[i] > garbage.most ? garbage.freed[i] : garbage.most;
  }
  garbage.ranking = emheap_rank(state.largest, groups.paths.count);
  free(state.group_of);
  free(state.losses);
  emheap_buffer_free(&state.changed);
  emheap_groups_free(&groups);
  return garbage;
}
