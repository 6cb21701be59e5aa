// The figures of a recording's stacks at a snapshot, from the changes that lead up to it.
#ifndef EMHEAP_ANALYZE_REPLAY_H
#define EMHEAP_ANALYZE_REPLAY_H

#include "recording/reader.h"

// Snapshot 0 is the start, when every figure is 0.

// By ledger stack, as recorded: in fixed point where malloc was sampled. The caller frees it.
emheap_metrics *emheap_figures_at(const emheap_recording *recording, uint32_t snapshot);

// What to divide a heap's figures by.
static inline double emheap_unit_of(const emheap_recording *recording, uint32_t heap) {
  return heap == 0 && recording->model.profile.sample_interval ? 1 << EMHEAP_FRACTION_BITS : 1;
}

static inline const emheap_stack_stats *emheap_stats_of(const emheap_recording *recording,
                                                        uint32_t stack) {
  return emheap_stack_stats_at(&recording->model.profile.stacks, stack);
}

static inline uint32_t emheap_stack_count(const emheap_recording *recording) {
  return recording->model.profile.stacks.stack_count;
}

// A figure of a stack, or a change in one, in bytes or blocks.
static inline double emheap_amount(const emheap_recording *recording, uint32_t stack,
                                   uint64_t figure) {
  return (double)(int64_t)figure /
         emheap_unit_of(recording, emheap_stats_of(recording, stack)->heap);
}

// One snapshot's changes.
typedef struct {
  emheap_cursor cursor;
  emheap_cell cell;
  uint32_t stack;
  emheap_metric metric;
} emheap_changes;

emheap_changes emheap_changes_in(const emheap_recording *recording, uint32_t snapshot);
bool emheap_next_change(emheap_changes *changes);

// Adds the changes that some snapshots have in one list to `cells`, which is indexed by key.
void emheap_add_changes(const emheap_recording *recording, emheap_list list, uint32_t after,
                        uint32_t up_to, uint64_t *cells);

#endif
