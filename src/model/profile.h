// A heap profile: the frames, the call tree over them, and the statistics of each stack that has
// allocated. An allocation is counted in three steps:
//
//     emheap_profile_child      for each frame, which gives the stack's node
//     emheap_profile_stack      from the node to the stack's id
//     emheap_count_allocation   in the statistics of that id
//
// The first two never fail. When the budget runs short, stacks lose detail so that the totals stay
// right, and a stack that has lost detail has a placeholder frame that says so:
//
//     stacks take a quarter of the budget   new recursion is folded
//     stacks take half of the budget        new stacks count as "(stack not recorded)"
//     (three quarters, under sampling)
//     there are very many deep stacks       new deep stacks keep only their inner frames
//
// In an app, the caller of any function that changes the profile holds the global lock.
#ifndef EMHEAP_MODEL_PROFILE_H
#define EMHEAP_MODEL_PROFILE_H

#include "model/ages.h"
#include "model/bad_free.h"
#include "model/call_tree.h"
#include "model/frames.h"
#include "model/memory_breakdown.h"
#include "model/sampler.h"
#include "model/stack_stats.h"

// The frames that stand for missing frames.
typedef enum {
  EMHEAP_PLACEHOLDER_FOLDED,       // Recursion was cut out here, to save table memory.
  EMHEAP_PLACEHOLDER_OMITTED,      // The outer frames are missing.
  EMHEAP_PLACEHOLDER_NOT_RECORDED, // There was no table memory for this stack.
  EMHEAP_PLACEHOLDER_NO_CALLERS,   // The JavaScript callers are missing.
  EMHEAP_PLACEHOLDER_COUNT
} emheap_placeholder;

static const char *const EMHEAP_PLACEHOLDER_NAMES[EMHEAP_PLACEHOLDER_COUNT] = {
    "(recursion folded)", "(outer frames omitted)", EMHEAP_NOT_RECORDED_NAME,
    "(JS callers not captured)"};

typedef struct {
  uint32_t frame;            // that has a custom heap's name; 0 for malloc's heap
  uint32_t unrecorded_stack; // counts blocks whose own stack found no room; 0 in a loaded profile
} emheap_profile_heap;

typedef struct {
  bool ready; // False when the budget could not hold even an empty profile.
  emheap_arena *arena;
  emheap_frames frames;
  emheap_call_tree tree;
  emheap_stack_table stacks;
  emheap_ages ages;

  // These have an item for each stack, reserved along with it, so that taking a snapshot never runs
  // out of memory.
  emheap_vector snapshot_stacks;  // emheap_snapshot_stack
  emheap_vector recorded_metrics; // emheap_metrics, as of the recording's last snapshot
  emheap_vector effects;          // emheap_heap_effects

  // For emheap_snapshot_take_change, which reserves an item for each stack.
  emheap_vector uploaded;
  uint32_t uploaded_count;

  emheap_vector memory_growths; // emheap_memory_growth
  uint32_t memory_growth_count;
  emheap_moving_realloc moving_realloc; // the one with the most held bytes so far

  emheap_bad_free bad_frees[EMHEAP_MAX_BAD_FREES];
  uint32_t bad_free_count;

  emheap_profile_heap heaps[EMHEAP_MAX_HEAPS]; // Heap 0 is malloc's, and the rest are custom heaps.
  uint32_t heap_count;
  uint64_t sample_interval;    // of malloc's heap; 0 when every block is recorded
  uint64_t start_microseconds; // when recording began, if that was after start-up; else 0

  uint32_t placeholders[EMHEAP_PLACEHOLDER_COUNT]; // their frame ids, which are consecutive
  uint32_t placeholders_used;                      // a bit for each one that a stack has needed
  uint32_t unrecorded_node;                        // the stack "(stack not recorded)"
  uint64_t deep_frames; // how far all stacks together go past the depth that is always kept

  // Blocks that are in no metric, because there was no table memory for their entries.
  uint64_t untracked_blocks;
  uint64_t untracked_bytes;
  bool interrupted; // A thread was stopped halfway through an update.
} emheap_profile;

// Makes an empty profile, and sets `ready` if there was room. `read` is NULL if there is no site
// table.
void emheap_profile_init(emheap_profile *profile, emheap_arena *arena, emheap_table_reader read);

// The node for the stack `parent` with `frame` as its callee. A `frame` of 0 is one that could not
// be interned. At worst the result is `unrecorded_node`. The profile must be ready.
uint32_t emheap_profile_child(emheap_profile *profile, uint32_t parent, uint32_t frame);

// Like emheap_profile_child, with a placeholder as the frame.
uint32_t emheap_profile_placeholder(emheap_profile *profile, uint32_t parent,
                                    emheap_placeholder placeholder);

// The id of the stack that counts a node's blocks, which is added if it is new. At worst the result
// is the heap's `unrecorded_stack`. A custom heap's stacks end in that heap's frame, so no two
// heaps share a node other than `unrecorded_node`.
uint32_t emheap_profile_stack(emheap_profile *profile, uint32_t node, uint32_t heap);

// Adds a stack whatever its share of the budget, without linking the node to it. Returns its id, or
// 0 when the arena has run out.
uint32_t emheap_profile_add_stack(emheap_profile *profile, uint32_t node, uint32_t heap);

// The number of the custom heap with this name, which is added if it is new. 0 when there is no
// room.
uint32_t emheap_profile_heap_named(emheap_profile *profile, emheap_string name);

// Appends to `memory_growths`. False when the arena has run out.
bool emheap_profile_add_growth(emheap_profile *profile, emheap_memory_growth growth);

// Whether `frame` is one of the placeholders.
static inline bool emheap_is_placeholder(const emheap_profile *profile, uint32_t frame) {
  return frame - profile->placeholders[0] < EMHEAP_PLACEHOLDER_COUNT;
}

// One of a heap's metrics as a whole number. Only a sampled heap's are not whole already.
static inline uint64_t emheap_profile_round(const emheap_profile *profile, uint32_t heap,
                                            uint64_t figure) {
  return heap == 0 && profile->sample_interval ? emheap_round_fraction(figure) : figure;
}

// `stack` is an id, so at least 1.
static inline emheap_heap_effects *emheap_heap_effects_of(const emheap_profile *profile,
                                                          uint32_t stack) {
  return emheap_vector_item(&profile->effects, stack - 1, sizeof(emheap_heap_effects));
}

// `index` is below `memory_growth_count`.
static inline emheap_memory_growth *emheap_memory_growth_at(const emheap_profile *profile,
                                                            uint32_t index) {
  return emheap_vector_item(&profile->memory_growths, index, sizeof(emheap_memory_growth));
}

#endif
