// The figures of a recording's stacks at a snapshot, from the changes that lead up to it.
#ifndef EMHEAP_REPLAY_H
#define EMHEAP_REPLAY_H

#include "read/recording_file.h"

// Snapshot 0 is the start, when every figure is 0.

// By ledger row, as recorded: in fixed point where malloc was sampled. The caller frees it.
emheap_figures *emheap_figures_at(const emheap_recording *recording, uint32_t snapshot);

// What to divide a heap's figures by.
static inline double emheap_unit_of(const emheap_recording *recording, uint32_t heap) {
  return heap == 0 && recording->model.profile.sample_interval ? 1 << EMHEAP_FRACTION_BITS : 1;
}

static inline const emheap_ledger_row *emheap_row_of(const emheap_recording *recording,
                                                     uint32_t row) {
  return emheap_ledger_row_at(&recording->model.profile.ledger, row);
}

static inline uint32_t emheap_row_count(const emheap_recording *recording) {
  return recording->model.profile.ledger.row_count;
}

// A figure of a row, or a change in one, in bytes or blocks.
static inline double emheap_amount(const emheap_recording *recording, uint32_t row,
                                   uint64_t figure) {
  return (double)(int64_t)figure / emheap_unit_of(recording, emheap_row_of(recording, row)->heap);
}

// One snapshot's changes.
typedef struct {
  emheap_cursor cursor;
  emheap_cell cell;
  uint32_t row;
  emheap_metric metric;
} emheap_changes;

emheap_changes emheap_changes_in(const emheap_recording *recording, uint32_t snapshot);
bool emheap_next_change(emheap_changes *changes);

// Adds the changes that some snapshots have in one list to `cells`, which is indexed by key.
void emheap_add_changes(const emheap_recording *recording, emheap_list list, uint32_t after,
                        uint32_t up_to, uint64_t *cells);

#endif
