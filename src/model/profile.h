// A heap profile: frames, the call tree over them, and the ledger of what each stack allocated.
//
// This file also keeps the stacks within bounds. Stacks give way before totals do, and a stack that
// has given way carries a placeholder frame that says so.
#ifndef EMHEAP_MODEL_PROFILE_H
#define EMHEAP_MODEL_PROFILE_H

#include "model/ages.h"
#include "model/call_tree.h"
#include "model/frames.h"
#include "model/memory_breakdown.h"
#include "model/stack_stats.h"

typedef enum {
  EMHEAP_PLACEHOLDER_FOLDED,       // Recursion was cut out here, to save table memory.
  EMHEAP_PLACEHOLDER_OMITTED,      // The frames above this one are missing.
  EMHEAP_PLACEHOLDER_NOT_RECORDED, // There was no table memory for this stack.
  EMHEAP_PLACEHOLDER_NO_CALLERS,   // The JavaScript frames above this one are missing.
  EMHEAP_PLACEHOLDER_COUNT
} emheap_placeholder;

// A sampled heap's metrics are fixed-point numbers, so that they stay fractional and yet cancel
// out.
enum { EMHEAP_FRACTION_BITS = 16 };

static inline uint64_t emheap_round_fraction(uint64_t value) {
  return (value + (1U << (EMHEAP_FRACTION_BITS - 1))) >> EMHEAP_FRACTION_BITS;
}

typedef struct {
  uint32_t frame;            // that holds a custom heap's name
  uint32_t unrecorded_stack; // for blocks whose stacks there was no room for
} emheap_profile_heap;

typedef struct {
  bool ready; // False when the budget could not hold even an empty profile.
  emheap_arena *arena;
  emheap_frames frames;
  emheap_call_tree tree;
  emheap_stack_table stacks;
  emheap_ages ages;
  // Set aside, one for each ledger stack.
  emheap_vector snapshot_stacks;
  emheap_vector recorded_metrics; // its metrics at the recording's last snapshot
  emheap_vector effects;

  emheap_vector memory_growths;
  uint32_t memory_growth_count;

  emheap_profile_heap heaps[EMHEAP_MAX_HEAPS];
  uint32_t heap_count;
  uint64_t sample_interval; // of malloc's heap; 0 when every block is recorded

  uint32_t placeholders[EMHEAP_PLACEHOLDER_COUNT]; // frames
  uint32_t placeholders_used;                      // a bit for each
  uint32_t unrecorded_node;
  uint64_t deep_frames; // in all stacks together, past the depth that is always kept

  // Blocks that are in no metric, because there was no table memory to remember them.
  uint64_t untracked_blocks;
  uint64_t untracked_bytes;
  bool interrupted; // A thread was stopped halfway through an update.
} emheap_profile;

// One of a heap's figures as a whole number.
static inline uint64_t emheap_profile_round(const emheap_profile *profile, uint32_t heap,
                                            uint64_t figure) {
  return heap == 0 && profile->sample_interval ? emheap_round_fraction(figure) : figure;
}

static inline emheap_heap_effects *emheap_heap_effects_of(const emheap_profile *profile,
                                                          uint32_t stack) {
  return emheap_vector_item(&profile->effects, stack - 1, sizeof(emheap_heap_effects));
}

static inline emheap_memory_growth *emheap_memory_growth_at(const emheap_profile *profile,
                                                            uint32_t index) {
  return emheap_vector_item(&profile->memory_growths, index, sizeof(emheap_memory_growth));
}

void emheap_profile_init(emheap_profile *profile, emheap_arena *arena, emheap_table_reader read);

// The stack `parent` with a placeholder below it.
uint32_t emheap_profile_placeholder(emheap_profile *profile, uint32_t parent,
                                    emheap_placeholder placeholder);

// The number of the custom heap with this name, added if it is new. 0 when there is no room.
uint32_t emheap_profile_heap_named(emheap_profile *profile, emheap_string name);

// Whether `frame` is one of the placeholders above, which stand for missing frames.
static inline bool emheap_is_placeholder(const emheap_profile *profile, uint32_t frame) {
  return frame - profile->placeholders[0] < EMHEAP_PLACEHOLDER_COUNT;
}

// The stack `parent` with `frame` below it. A frame of 0 is one that could not be interned. Never
// fails: at worst the result is the stack "not recorded".
uint32_t emheap_profile_child(emheap_profile *profile, uint32_t parent, uint32_t frame);

// The ledger stack that counts this stack's blocks. A custom heap's stacks end in its frame, so no
// two heaps share a node, except the stack "not recorded". Never fails.
uint32_t emheap_profile_stack(emheap_profile *profile, uint32_t node, uint32_t heap);

// False when the arena has run out.
bool emheap_profile_add_growth(emheap_profile *profile, emheap_memory_growth growth);

// One more stack, with the space that exporters need for it. 0 when the arena has run out.
uint32_t emheap_profile_add_stack(emheap_profile *profile, uint32_t node, uint32_t heap);

#endif
