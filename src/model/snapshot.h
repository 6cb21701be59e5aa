// The ledger at one moment, ready to be exported. It lives in space that the profile has set aside,
// so taking one allocates nothing, and a profile has one at a time. The app may go on allocating
// while it is read.
#ifndef EMHEAP_MODEL_SNAPSHOT_H
#define EMHEAP_MODEL_SNAPSHOT_H

#include "base/cursor.h"
#include "model/profile.h"

typedef struct {
  uint64_t metrics[EMHEAP_METRIC_COUNT];
  uint64_t hash;
  uint32_t node;
  uint32_t heap;
  uint32_t order; // Not about this stack: the stack that sorting put in this place.
} emheap_snapshot_stack;

typedef struct {
  emheap_profile *profile;
  uint32_t stack_count;
  uint32_t profile_stack_count; // with those that were empty
  uint32_t heap_count;
  uint64_t untracked_blocks;
  uint64_t untracked_bytes;
  bool interrupted;
  // What formats that hold one figure for a stack are to hold, and the others to show first.
  uint32_t heap;
  emheap_metric metric;
  const emheap_source *history; // the recording so far, for formats that hold every snapshot
  const emheap_source *graph;   // see graph.h
} emheap_snapshot;

// Sampled figures become whole numbers here, in a way that keeps their sums.
emheap_snapshot emheap_snapshot_take(emheap_profile *profile);

// Gives the snapshot an empty stack for each of the ledger's, to be filled from a recording.
void emheap_snapshot_clear(emheap_snapshot *snapshot);
emheap_snapshot_stack *emheap_snapshot_stack_of(const emheap_snapshot *snapshot, uint32_t stack);

// Adds together the stacks that hold the same functions, for formats that cannot tell them apart.
void emheap_snapshot_merge_by_function(emheap_snapshot *snapshot);

uint64_t emheap_snapshot_total(const emheap_snapshot *snapshot, uint32_t heap,
                               emheap_metric metric);

#define EMHEAP_ANY_METRIC EMHEAP_METRIC_COUNT

// Ranks a heap's stacks that have any of `metric`, largest first, and returns how many there are.
uint32_t emheap_snapshot_rank(emheap_snapshot *snapshot, uint32_t heap, emheap_metric metric);
const emheap_snapshot_stack *emheap_snapshot_ranked(const emheap_snapshot *snapshot, uint32_t rank);

// Fills the profile's sets of used frames and functions.
void emheap_snapshot_find_used(const emheap_snapshot *snapshot);

#endif
