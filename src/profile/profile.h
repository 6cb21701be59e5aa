// A heap profile: frames, the call tree over them, and the ledger of what each stack allocated.
//
// This file also keeps the stacks within bounds. Stacks give way before totals do, and a stack that
// has given way carries a marker frame that says so.
#ifndef EMHEAP_PROFILE_H
#define EMHEAP_PROFILE_H

#include "profile/ages.h"
#include "profile/call_tree.h"
#include "profile/frames.h"
#include "profile/ledger.h"
#include "profile/space.h"

typedef enum {
  EMHEAP_MARKER_FOLDED,       // Recursion was cut out here, to save table memory.
  EMHEAP_MARKER_OMITTED,      // The frames above this one are missing.
  EMHEAP_MARKER_NOT_RECORDED, // There was no table memory for this stack.
  EMHEAP_MARKER_NO_CALLERS,   // The JavaScript frames above this one are missing.
  EMHEAP_MARKER_COUNT
} emheap_marker;

// A sampled heap's metrics are fixed-point numbers, so that they stay fractional and yet cancel
// out.
enum { EMHEAP_FRACTION_BITS = 16 };

static inline uint64_t emheap_round_fraction(uint64_t value) {
  return (value + (1U << (EMHEAP_FRACTION_BITS - 1))) >> EMHEAP_FRACTION_BITS;
}

typedef struct {
  uint32_t frame;          // that holds a custom heap's name
  uint32_t unrecorded_row; // for blocks whose stacks there was no room for
} emheap_profile_heap;

typedef struct {
  uint64_t metrics[EMHEAP_METRIC_COUNT];
} emheap_figures;

typedef struct {
  bool ready; // False when the budget could not hold even an empty profile.
  emheap_arena *arena;
  emheap_frames frames;
  emheap_call_tree tree;
  emheap_ledger ledger;
  emheap_ages ages;
  // Set aside, one for each ledger row.
  emheap_vector snapshot_rows;
  emheap_vector recorded_rows; // its metrics at the recording's last snapshot
  emheap_vector effects;

  emheap_vector memory_growths;
  uint32_t memory_growth_count;

  emheap_profile_heap heaps[EMHEAP_MOST_HEAPS];
  uint32_t heap_count;
  uint64_t sample_interval; // of malloc's heap; 0 when every block is recorded

  uint32_t markers[EMHEAP_MARKER_COUNT]; // frames
  uint32_t markers_used;                 // a bit for each
  uint32_t unrecorded_node;
  uint64_t deep_frames; // in all stacks together, past the depth that is always kept

  // Blocks that are in no metric, because there was no table memory to remember them.
  uint64_t untracked_blocks;
  uint64_t untracked_bytes;
  bool interrupted; // A thread was stopped halfway through an update.
} emheap_profile;

// One of a heap's figures as a whole number.
static inline uint64_t emheap_profile_whole(const emheap_profile *profile, uint32_t heap,
                                            uint64_t figure) {
  return heap == 0 && profile->sample_interval ? emheap_round_fraction(figure) : figure;
}

static inline emheap_effects *emheap_effects_of(const emheap_profile *profile, uint32_t row) {
  return emheap_vector_item(&profile->effects, row - 1, sizeof(emheap_effects));
}

static inline emheap_memory_growth *emheap_memory_growth_at(const emheap_profile *profile,
                                                            uint32_t index) {
  return emheap_vector_item(&profile->memory_growths, index, sizeof(emheap_memory_growth));
}

void emheap_profile_init(emheap_profile *profile, emheap_arena *arena, emheap_table_reader read);

// The stack `parent` with a marker below it.
uint32_t emheap_profile_gap(emheap_profile *profile, uint32_t parent, emheap_marker marker);

// The number of the custom heap with this name, added if it is new. 0 when there is no room.
uint32_t emheap_profile_heap_named(emheap_profile *profile, emheap_string name);

// Whether `frame` is one of the markers above, which stand for missing frames.
static inline bool emheap_profile_is_gap(const emheap_profile *profile, uint32_t frame) {
  return frame - profile->markers[0] < EMHEAP_MARKER_COUNT;
}

// The stack `parent` with `frame` below it. A frame of 0 is one that could not be interned. Never
// fails: at worst the result is the stack "not recorded".
uint32_t emheap_profile_child(emheap_profile *profile, uint32_t parent, uint32_t frame);

// The ledger row that counts this stack's blocks. A custom heap's stacks end in its frame, so no
// two heaps share a node, except the stack "not recorded". Never fails.
uint32_t emheap_profile_row(emheap_profile *profile, uint32_t node, uint32_t heap);

// False when the arena has run out.
bool emheap_profile_add_growth(emheap_profile *profile, emheap_memory_growth growth);

// One more row, with the space that exporters need for it. 0 when the arena has run out.
uint32_t emheap_profile_add_row(emheap_profile *profile, uint32_t node, uint32_t heap);

#endif
