#include "model/loaded_profile.h"

#include <stdlib.h>

#include "model/stack_walk.h"

static const char NO_MEMORY[] = "it needs more memory than there is";

static emheap_buffer chunks; // void *: what all loaded profiles have taken from malloc

static void *take_chunk(size_t size) {
  // An arena joins chunks that touch. The spare byte makes sure that none do.
  void *chunk = malloc(size + 1);
  emheap_append(&chunks, (const void *)&chunk, sizeof chunk);
  return chunk;
}

uint32_t emheap_loaded_profiles_so_far(void) { return EMHEAP_COUNT(void *, chunks); }

void emheap_free_loaded_profiles(uint32_t earlier) {
  for (uint32_t i = earlier; i < EMHEAP_COUNT(void *, chunks); i++) {
    free(EMHEAP_ITEMS(void *, chunks)[i]);
  }
  chunks.size = earlier * sizeof(void *);
  if (earlier == 0) {
    emheap_buffer_free(&chunks);
  }
}

void emheap_loaded_reject(emheap_loaded_profile *loaded, const char *reason) {
  loaded->error = loaded->error ? loaded->error : reason;
}

void emheap_loaded_init(emheap_loaded_profile *loaded) {
  *loaded = (emheap_loaded_profile){0};
  emheap_arena_init(&loaded->arena, take_chunk, SIZE_MAX / 2, 0);
  emheap_profile_init(&loaded->profile, &loaded->arena, NULL);
  // Stack ids must be the file's, which has a "not recorded" stack of its own.
  loaded->profile.stacks.stack_count = 0;
  loaded->profile.heaps[0].unrecorded_stack = 0;
  loaded->error = loaded->profile.ready ? NULL : NO_MEMORY;
}

static uint32_t checked(emheap_loaded_profile *loaded, uint32_t id) {
  if (!id) {
    emheap_loaded_reject(loaded, NO_MEMORY);
  }
  return id;
}

uint32_t emheap_loaded_frame(emheap_loaded_profile *loaded, emheap_frame_description description) {
  return checked(loaded,
                 loaded->error ? 0 : emheap_frames_intern(&loaded->profile.frames, description));
}

uint32_t emheap_loaded_copy_frame(emheap_loaded_profile *loaded, const emheap_frames *frames,
                                  uint32_t id) {
  emheap_frame frame = emheap_frames_frame(frames, id);
  emheap_function function = emheap_frames_function(frames, frame.function);
  uint32_t copied = emheap_loaded_frame(
      loaded, (emheap_frame_description){.role = function.role,
                                         .name = emheap_text_string(function.name),
                                         .file = emheap_text_string(function.file),
                                         .line = function.line,
                                         .column = function.column});
  emheap_frame_description call = {
      .line_of = copied, .file = emheap_text_string(frame.file), .line = frame.line};
  return frame.line == function.line ? copied : emheap_loaded_frame(loaded, call);
}

uint32_t emheap_loaded_child(emheap_loaded_profile *loaded, uint32_t parent, uint32_t frame) {
  emheap_call_tree *tree = &loaded->profile.tree;
  if (tree->count >= EMHEAP_MAX_NODES) {
    emheap_loaded_reject(loaded, "its call tree has over 10 million nodes, which is the limit");
  } else if (!loaded->error &&
             emheap_call_tree_node(tree, parent)->depth >= EMHEAP_MAX_STACK_DEPTH) {
    emheap_loaded_reject(loaded, "it has a stack of over 500,000 frames, which is the limit");
  }
  return checked(loaded, loaded->error ? 0 : emheap_call_tree_intern(tree, parent, frame));
}

uint32_t emheap_loaded_add_stack(emheap_loaded_profile *loaded, uint32_t node, uint32_t heap) {
  emheap_profile *profile = &loaded->profile;
  if (loaded->error) {
    return 0;
  }
  loaded->frames_in_stacks += emheap_call_tree_node(&profile->tree, node)->depth + 1;
  if (loaded->frames_in_stacks > EMHEAP_MAX_FRAMES_IN_STACKS) {
    emheap_loaded_reject(loaded, EMHEAP_TOO_MANY_FRAMES);
    return 0;
  }
  node = emheap_stack_walk_from(profile, node).node;
  return checked(loaded,
                 emheap_profile_add_stack(profile, node ? node : profile->unrecorded_node, heap));
}

uint32_t emheap_loaded_add_heap(emheap_loaded_profile *loaded, emheap_string name) {
  emheap_profile *profile = &loaded->profile;
  if (profile->heap_count == EMHEAP_MAX_HEAPS) {
    emheap_loaded_reject(loaded, "it has over 32 heaps, which is the limit");
  }
  uint32_t frame = emheap_loaded_frame(
      loaded, (emheap_frame_description){.role = EMHEAP_ROLE_HEAP, .name = name});
  if (!frame) {
    return 0;
  }
  profile->heaps[profile->heap_count].frame = frame;
  return profile->heap_count++;
}

uint32_t emheap_loaded_heap_named(emheap_loaded_profile *loaded, emheap_string name) {
  const emheap_profile *profile = &loaded->profile;
  uint32_t frame = emheap_frames_find(
      &profile->frames, (emheap_frame_description){.role = EMHEAP_ROLE_HEAP, .name = name});
  for (uint32_t heap = 1; heap < profile->heap_count; heap++) {
    if (profile->heaps[heap].frame == frame) {
      return heap;
    }
  }
  return emheap_loaded_add_heap(loaded, name);
}
