// Reads a recording's stacks and their metrics. A snapshot holds only what has changed since the
// one before, so a value is the sum of the changes up to its snapshot. Snapshots are numbered from
// 1, and snapshot 0 is the start, when every value is 0.
#ifndef EMHEAP_ANALYZE_REPLAY_H
#define EMHEAP_ANALYZE_REPLAY_H

#include "recording/counters.h"
#include "recording/reader.h"

// By stack id: its metrics as recorded, to be converted with emheap_amount. The caller frees the
// array.
emheap_metrics *emheap_metrics_at(const emheap_recording *recording, uint32_t snapshot);

// A snapshot's counters.
static inline emheap_stats emheap_stats_at(const emheap_recording *recording, uint32_t snapshot) {
  return snapshot ? emheap_get_counters(&emheap_snapshot_at(recording, snapshot)->fields.counters)
                  : (emheap_stats){0};
}

// What to divide a heap's recorded values by. Those of a sampled heap are fixed-point numbers.
static inline double emheap_scale_of(const emheap_recording *recording, uint32_t heap) {
  double unit =
      heap == 0 && recording->model.profile.sample_interval ? 1 << EMHEAP_FRACTION_BITS : 1;
  return recording->is_per_session ? unit * (double)emheap_sessions_in(recording) : unit;
}

static inline const emheap_stack_stats *emheap_stats_of(const emheap_recording *recording,
                                                        uint32_t stack) {
  return emheap_stack_stats_at(&recording->model.profile.stacks, stack);
}

// The call tree's node for a stack's leaf.
static inline uint32_t emheap_node_of(const emheap_recording *recording, uint32_t stack) {
  return emheap_stats_of(recording, stack)->node;
}

static inline const emheap_node *emheap_node_at(const emheap_recording *recording, uint32_t node) {
  return emheap_call_tree_node(&recording->model.profile.tree, node);
}

// Stack ids run from 1 up to this.
static inline uint32_t emheap_stack_count(const emheap_recording *recording) {
  return recording->model.profile.stacks.stack_count;
}

// Converts a recorded metric of a stack, or a change in one, to bytes or blocks.
static inline double emheap_amount(const emheap_recording *recording, uint32_t stack,
                                   uint64_t recorded) {
  return (double)(int64_t)recorded /
         emheap_scale_of(recording, emheap_stats_of(recording, stack)->heap);
}

// An iterator over one snapshot's changes of metrics:
//
//     emheap_changes changes = emheap_changes_in(recording, 3);
//     while (emheap_next_change(&changes)) {
//       // changes.metric of changes.stack has moved by changes.cell.change
//     }
typedef struct {
  emheap_cursor cursor;
  emheap_cell cell;
  uint32_t stack;
  emheap_metric metric;
} emheap_changes;

emheap_changes emheap_changes_in(const emheap_recording *recording, uint32_t snapshot);
bool emheap_next_change(emheap_changes *changes);

// Adds the changes in one list to `cells`, which is indexed by the list's keys. It takes the
// snapshots after `after`, up to and including `up_to`.
void emheap_add_changes(const emheap_recording *recording, emheap_list list, uint32_t after,
                        uint32_t up_to, uint64_t *cells);

#endif
