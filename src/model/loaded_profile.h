// A profile outside an app, in memory from malloc. Its stacks are as users see them: inlined frames
// are nodes of their own, and hidden frames are gone.
#ifndef EMHEAP_MODEL_LOADED_PROFILE_H
#define EMHEAP_MODEL_LOADED_PROFILE_H

#include "base/bytes.h"
#include "model/profile.h"

// Files past these are refused.
enum {
  EMHEAP_MOST_NODES = 10 * 1000 * 1000,
  EMHEAP_MOST_SNAPSHOTS = 2 * 1000 * 1000,
  EMHEAP_DEEPEST_STACK = 500 * 1000,
  EMHEAP_MOST_FRAMES_IN_STACKS = 500 * 1000 * 1000,
};

// It points into itself, so it may not move.
typedef struct {
  emheap_arena arena;
  emheap_profile profile;
  uint64_t frames_in_stacks;
  const char *error; // the first
} emheap_model;

void emheap_model_init(emheap_model *model);
void emheap_model_reject(emheap_model *model, const char *reason);

// These give 0 after an error.
uint32_t emheap_model_frame(emheap_model *model, emheap_description description);
uint32_t emheap_model_child(emheap_model *model, uint32_t parent, uint32_t frame);
uint32_t emheap_model_add_stack(emheap_model *model, uint32_t node, uint32_t heap);
uint32_t emheap_model_add_heap(emheap_model *model, emheap_string name);

static inline emheap_string emheap_text_string(emheap_text text) {
  return (emheap_string){text.bytes, text.size};
}

// Models share their memory's source, so they are freed all at once.
void emheap_free_models(void);

#endif
