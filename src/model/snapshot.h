// A copy of the stack statistics at one moment, and the ways in which exporters arrange it. The
// copy lives in space that the profile has set aside, so taking one allocates nothing, and a
// profile has only one at a time. The app may go on allocating while it is read.
#ifndef EMHEAP_MODEL_SNAPSHOT_H
#define EMHEAP_MODEL_SNAPSHOT_H

#include "base/cursor.h"
#include "model/origin.h"
#include "model/profile.h"

typedef struct {
  uint64_t metrics[EMHEAP_METRIC_COUNT];
  uint64_t hash; // scratch space, which merging and emheap_snapshot_keep_largest sort by
  uint32_t node;
  uint32_t heap;
  uint32_t order; // Not about this stack: in item i, the index of the stack that has rank i.
} emheap_snapshot_stack;

typedef struct {
  emheap_profile *profile;
  uint32_t stack_count; // in the snapshot, which leaves out stacks that have counted nothing
  uint32_t profile_stack_count; // the profile's highest stack id at the time

  // Copies of the profile's fields.
  uint32_t heap_count;
  uint64_t untracked_blocks;
  uint64_t untracked_bytes;
  bool interrupted;

  // The caller of an exporter sets the rest. A format with one figure for each stack exports this
  // heap and metric, and other formats show them first.
  uint32_t heap;
  emheap_metric metric;
  emheap_origin origin;
  const emheap_source *history; // the recording so far, for formats that hold every snapshot
  const emheap_source *graph;   // the heap graph, as recording/graph.h describes it
} emheap_snapshot;

// In an app, the caller holds all locks. Sampled metrics become whole numbers here, in a way that
// keeps their sums.
emheap_snapshot emheap_snapshot_take(emheap_profile *profile);

// The same, for an upload to a server that adds them up: each metric that only rises counts from
// the last such snapshot. If the budget has no room to note a stack's, those are 0.
emheap_snapshot emheap_snapshot_take_change(emheap_profile *profile);

// Makes the next change include the last one, whose upload has failed.
void emheap_snapshot_undo_change(emheap_profile *profile);

// Gives the snapshot a stack of zeros for each stack id, to be filled from a recording.
void emheap_snapshot_clear(emheap_snapshot *snapshot);

// The stack with this id. Only after emheap_snapshot_clear, which puts the stacks in order of id.
emheap_snapshot_stack *emheap_snapshot_stack_of(const emheap_snapshot *snapshot, uint32_t stack);

// Adds together the stacks that show the same functions and differ only in lines or hidden frames,
// for formats that cannot tell them apart. One gets the sum, and the others become zeros.
void emheap_snapshot_merge_by_function(emheap_snapshot *snapshot);

// The same, for a format that has lines: only hidden frames may differ.
void emheap_snapshot_merge_by_frame(emheap_snapshot *snapshot);

// Keeps the `count` stacks of each heap that have the most live bytes, and adds the others into one
// "(stack not recorded)". If there are others, sets the origin's `is_trimmed`.
void emheap_snapshot_keep_largest(emheap_snapshot *snapshot, uint32_t count);

// The sum of a metric over a heap's stacks.
uint64_t emheap_snapshot_total(const emheap_snapshot *snapshot, uint32_t heap,
                               emheap_metric metric);

// For emheap_snapshot_rank: every stack that has counted anything, in no meaningful order.
#define EMHEAP_ANY_METRIC EMHEAP_METRIC_COUNT

// Ranks a heap's stacks that have any of `metric`, largest first, and returns how many there are.
uint32_t emheap_snapshot_rank(emheap_snapshot *snapshot, uint32_t heap, emheap_metric metric);

// The stack that the latest emheap_snapshot_rank gave this rank. The first is 0.
const emheap_snapshot_stack *emheap_snapshot_ranked(const emheap_snapshot *snapshot, uint32_t rank);

// Fills the profile's `used_frames` and `used_functions` with what the snapshot's stacks show, and
// computes their ranks.
void emheap_snapshot_find_used(const emheap_snapshot *snapshot);

#endif
