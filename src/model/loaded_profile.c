#include "model/loaded_profile.h"

#include <stdlib.h>

#include "model/stack_walk.h"

static const char NO_MEMORY[] = "it needs more memory than there is";

static emheap_buffer chunks; // void *

static void *take_chunk(size_t size) {
  // The spare byte keeps two chunks from being taken for one.
  void *chunk = malloc(size + 1);
  emheap_append(&chunks, (const void *)&chunk, sizeof chunk);
  return chunk;
}

void emheap_free_loaded_profiles(void) {
  for (uint32_t i = 0; i < EMHEAP_COUNT(void *, chunks); i++) {
    free(EMHEAP_ITEMS(void *, chunks)[i]);
  }
  emheap_buffer_free(&chunks);
}

void emheap_loaded_reject(emheap_loaded_profile *model, const char *reason) {
  model->error = model->error ? model->error : reason;
}

void emheap_loaded_init(emheap_loaded_profile *model) {
  *model = (emheap_loaded_profile){0};
  emheap_arena_init(&model->arena, take_chunk, SIZE_MAX / 2, 0);
  emheap_profile_init(&model->profile, &model->arena, NULL);
  // Stack ids must be the file's, which has a "not recorded" stack of its own.
  model->profile.stacks.stack_count = 0;
  model->profile.heaps[0].unrecorded_stack = 0;
  model->error = model->profile.ready ? NULL : NO_MEMORY;
}

static uint32_t checked(emheap_loaded_profile *model, uint32_t id) {
  if (!id) {
    emheap_loaded_reject(model, NO_MEMORY);
  }
  return id;
}

uint32_t emheap_loaded_frame(emheap_loaded_profile *model, emheap_frame_description description) {
  return checked(model,
                 model->error ? 0 : emheap_frames_intern(&model->profile.frames, description));
}

uint32_t emheap_loaded_child(emheap_loaded_profile *model, uint32_t parent, uint32_t frame) {
  emheap_call_tree *tree = &model->profile.tree;
  if (tree->count >= EMHEAP_MAX_NODES) {
    emheap_loaded_reject(model, "its call tree has over 10 million nodes, which is the limit");
  } else if (!model->error &&
             emheap_call_tree_node(tree, parent)->depth >= EMHEAP_MAX_STACK_DEPTH) {
    emheap_loaded_reject(model, "it has a stack of over 500,000 frames, which is the limit");
  }
  return checked(model, model->error ? 0 : emheap_call_tree_intern(tree, parent, frame));
}

uint32_t emheap_loaded_add_stack(emheap_loaded_profile *model, uint32_t node, uint32_t heap) {
  emheap_profile *profile = &model->profile;
  if (model->error) {
    return 0;
  }
  model->frames_in_stacks += emheap_call_tree_node(&profile->tree, node)->depth + 1;
  if (model->frames_in_stacks > EMHEAP_MAX_FRAMES_IN_STACKS) {
    emheap_loaded_reject(model,
                         "its stacks have over 500 million frames in all, which is the limit");
    return 0;
  }
  node = emheap_stack_walk_from(profile, node).node;
  return checked(model,
                 emheap_profile_add_stack(profile, node ? node : profile->unrecorded_node, heap));
}

uint32_t emheap_loaded_add_heap(emheap_loaded_profile *model, emheap_string name) {
  emheap_profile *profile = &model->profile;
  if (profile->heap_count == EMHEAP_MAX_HEAPS) {
    emheap_loaded_reject(model, "it has over 32 heaps, which is the limit");
  }
  uint32_t frame = emheap_loaded_frame(
      model, (emheap_frame_description){.role = EMHEAP_ROLE_HEAP, .name = name});
  if (!frame) {
    return 0;
  }
  profile->heaps[profile->heap_count].frame = frame;
  return profile->heap_count++;
}
