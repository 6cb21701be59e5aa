// Builds a profile from a file, in memory from malloc. Apps do not link this. Its stacks are as
// users see them: inlined frames are nodes of their own, and hidden frames are gone. Where an app's
// profile would shorten stacks to stay within its budget, a loaded one refuses the file.
#ifndef EMHEAP_MODEL_LOADED_PROFILE_H
#define EMHEAP_MODEL_LOADED_PROFILE_H

#include "base/bytes.h"
#include "model/profile.h"

// A file that exceeds one of these is refused.
enum {
  EMHEAP_MAX_NODES = 10 * 1000 * 1000,
  EMHEAP_MAX_SNAPSHOTS = 2 * 1000 * 1000,
  EMHEAP_MAX_STACK_DEPTH = 500 * 1000,
  EMHEAP_MAX_FRAMES_IN_STACKS = 500 * 1000 * 1000, // the depths of all stacks, added up
};

#define EMHEAP_TOO_MANY_FRAMES "its stacks have over 500 million frames in all, which is the limit"

// `profile` points at `arena`, so the struct must not be moved or copied.
typedef struct {
  emheap_arena arena;
  emheap_profile profile;
  uint64_t frames_in_stacks; // counts toward EMHEAP_MAX_FRAMES_IN_STACKS
  const char *error;         // the first reason to refuse the file, or NULL
} emheap_loaded_profile;

// Makes a profile that has malloc's heap and no stacks.
void emheap_loaded_init(emheap_loaded_profile *loaded);

// Refuses the file, unless it has been refused already. `reason` must outlive the profile.
void emheap_loaded_reject(emheap_loaded_profile *loaded, const char *reason);

// The functions from here to emheap_loaded_heap_named return an id, or 0 once the file has been
// refused.

// The frame with this description, which is added if it is new.
uint32_t emheap_loaded_frame(emheap_loaded_profile *loaded, emheap_frame_description description);

// The frame that is like one of another loaded profile's.
uint32_t emheap_loaded_copy_frame(emheap_loaded_profile *loaded, const emheap_frames *frames,
                                  uint32_t id);

// The child of the node `parent` for `frame`, which is added if it is new.
uint32_t emheap_loaded_child(emheap_loaded_profile *loaded, uint32_t parent, uint32_t frame);

// Always adds a stack, so that ids follow the file's order even where two stacks share a node. The
// stack ends at the allocation function that the app called.
uint32_t emheap_loaded_add_stack(emheap_loaded_profile *loaded, uint32_t node, uint32_t heap);

// Always adds a custom heap.
uint32_t emheap_loaded_add_heap(emheap_loaded_profile *loaded, emheap_string name);

// The custom heap with this name, which is added if it is new.
uint32_t emheap_loaded_heap_named(emheap_loaded_profile *loaded, emheap_string name);

// Loaded profiles share one source of chunks, so they cannot be freed one by one. This frees all
// that were made since emheap_loaded_profiles_so_far gave `earlier`, and with 0 every one. No
// profile from before that may have grown meanwhile.
void emheap_free_loaded_profiles(uint32_t earlier);
uint32_t emheap_loaded_profiles_so_far(void);

#endif
