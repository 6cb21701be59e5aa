// A profile outside an app, in memory from malloc. Its stacks are as users see them: inlined frames
// are nodes of their own, and hidden frames are gone.
#ifndef EMHEAP_MODEL_LOADED_PROFILE_H
#define EMHEAP_MODEL_LOADED_PROFILE_H

#include "base/bytes.h"
#include "model/profile.h"

// Files past these are refused.
enum {
  EMHEAP_MAX_NODES = 10 * 1000 * 1000,
  EMHEAP_MAX_SNAPSHOTS = 2 * 1000 * 1000,
  EMHEAP_MAX_STACK_DEPTH = 500 * 1000,
  EMHEAP_MAX_FRAMES_IN_STACKS = 500 * 1000 * 1000,
};

// It points into itself, so it may not move.
typedef struct {
  emheap_arena arena;
  emheap_profile profile;
  uint64_t frames_in_stacks;
  const char *error; // the first
} emheap_loaded_profile;

void emheap_loaded_init(emheap_loaded_profile *model);
void emheap_loaded_reject(emheap_loaded_profile *model, const char *reason);

// These give 0 after an error.
uint32_t emheap_loaded_frame(emheap_loaded_profile *model, emheap_frame_description description);
uint32_t emheap_loaded_child(emheap_loaded_profile *model, uint32_t parent, uint32_t frame);
uint32_t emheap_loaded_add_stack(emheap_loaded_profile *model, uint32_t node, uint32_t heap);
uint32_t emheap_loaded_add_heap(emheap_loaded_profile *model, emheap_string name);

// Models share their memory's source, so they are freed all at once.
void emheap_free_loaded_profiles(void);

#endif
