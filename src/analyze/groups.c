#include "analyze/groups.h"

#include <stdlib.h>
#include <string.h>

#include "analyze/qualified_names.h"

// A file tells the placeholders apart by name alone.
static bool stands_for_callers(const emheap_profile *profile, uint32_t frame) {
  const emheap_frames *frames = &profile->frames;
  uint32_t known = profile->placeholders[EMHEAP_PLACEHOLDER_NO_CALLERS];
  emheap_function function =
      emheap_frames_function(frames, emheap_frames_frame(frames, frame).function);
  return function.role == EMHEAP_ROLE_PLACEHOLDER &&
         emheap_string_equals(
             emheap_text_string(function.name),
             emheap_text_string(
                 emheap_frames_function(frames, emheap_frames_frame(frames, known).function).name));
}

// An id that two frames share if the grouping cannot tell them apart, or 0 for a frame that the
// grouping leaves out. `key` is scratch space.
static uint32_t key_of(emheap_groups *groups, const emheap_profile *profile, uint32_t id,
                       emheap_buffer *key) {
  const emheap_frames *frames = &profile->frames;
  emheap_frame frame = emheap_frames_frame(frames, id);
  emheap_function function = emheap_frames_function(frames, frame.function);
  if (function.role == EMHEAP_ROLE_THREAD && groups->grouping != EMHEAP_BY_LINE_AND_THREAD) {
    return 0;
  }
  if (groups->grouping == EMHEAP_BY_WASM_LINE &&
      (function.role == EMHEAP_ROLE_SCRIPT || stands_for_callers(profile, id))) {
    return 0;
  }
  key->size = 0;
  emheap_string name = emheap_name_to_match(&groups->unqualified, function);
  emheap_append_sized(key, name.bytes, name.size);
  if (groups->grouping != EMHEAP_BY_FUNCTION) {
    emheap_append_sized(key, frame.file.bytes, frame.file.size);
    emheap_append_unsigned(key, frame.line);
    emheap_append_unsigned(key, function.column);
  }
  return emheap_intern(&groups->frames, key->bytes, key->size);
}

uint32_t *emheap_group_frames(emheap_groups *groups, const emheap_profile *profile) {
  emheap_buffer key = {0};
  uint32_t *keys = emheap_new_array(profile->frames.added_count, sizeof *keys);
  for (uint32_t id = 1; id <= profile->frames.added_count; id++) {
    keys[id] = key_of(groups, profile, id, &key);
  }
  emheap_buffer_free(&key);
  return keys;
}

uint32_t *emheap_group_nodes(emheap_groups *groups, const emheap_profile *profile) {
  uint32_t *keys = emheap_group_frames(groups, profile);
  uint32_t *paths = emheap_new_array(profile->tree.count, sizeof *paths);
  paths[0] = emheap_intern(&groups->paths, "", 0);
  for (uint32_t id = 1; id < profile->tree.count; id++) {
    const emheap_node *node = emheap_call_tree_node(&profile->tree, id);
    const uint32_t step[] = {paths[node->parent], keys[node->frame]};
    paths[id] = step[1] ? emheap_intern(&groups->paths, step, sizeof step) : step[0];
  }
  free(keys);
  return paths;
}

uint32_t *emheap_group_stacks(emheap_groups *groups, const emheap_filter *filter) {
  const emheap_recording *recording = filter->recording;
  uint32_t *paths = emheap_group_nodes(groups, &recording->model.profile);
  bool *selected = emheap_selected_stacks(filter);
  uint32_t *group_of = emheap_new_array(emheap_stack_count(recording), sizeof *group_of);
  for (uint32_t id = 1; id <= emheap_stack_count(recording); id++) {
    group_of[id] = selected[id] ? paths[emheap_node_of(recording, id)] : 0;
  }
  free(paths);
  free(selected);
  return group_of;
}

// Whether a name is like xmalloc or Arena::allocate. All kinds of blocks come from such a function.
static bool wraps_allocator(emheap_string name) {
  static const char *const ENDINGS[] = {"alloc",    "Alloc",  "allocate",
                                        "Allocate", "strdup", "memdup"};
  const char *parameters = memchr(name.bytes, '(', name.size);
  size_t size = parameters ? (size_t)(parameters - name.bytes) : name.size;
  for (size_t i = 0; i < sizeof ENDINGS / sizeof *ENDINGS; i++) {
    size_t length = strlen(ENDINGS[i]);
    if (size >= length && memcmp(name.bytes + size - length, ENDINGS[i], length) == 0) {
      return true;
    }
  }
  return false;
}

uint32_t *emheap_sites_of_stacks(emheap_groups *groups, const emheap_recording *recording) {
  const emheap_profile *profile = &recording->model.profile;
  const emheap_frames *frames = &profile->frames;
  uint32_t *keys = emheap_group_frames(groups, profile);
  for (uint32_t id = 1; id <= frames->added_count; id++) {
    emheap_function function =
        emheap_frames_function(frames, emheap_frames_frame(frames, id).function);
    bool is_own = function.role == EMHEAP_ROLE_SCRIPT ||
                  (function.role == EMHEAP_ROLE_PLAIN &&
                   !emheap_is_library_name(emheap_text_string(function.name)) &&
                   !wraps_allocator(emheap_text_string(function.name)));
    keys[id] = is_own ? keys[id] : 0;
  }
  uint32_t *innermost = emheap_new_array(profile->tree.count, sizeof *innermost); // by node
  for (uint32_t id = 1; id < profile->tree.count; id++) {
    const emheap_node *node = emheap_node_at(recording, id);
    innermost[id] = keys[node->frame] ? keys[node->frame] : innermost[node->parent];
  }
  uint32_t *site_of = emheap_new_array(emheap_stack_count(recording), sizeof *site_of);
  for (uint32_t id = 1; id <= emheap_stack_count(recording); id++) {
    const emheap_stack_stats *stack = emheap_stats_of(recording, id);
    const uint32_t site[] = {stack->heap, innermost[stack->node]};
    site_of[id] = emheap_intern(&groups->sites, site, sizeof site);
  }
  free(keys);
  free(innermost);
  return site_of;
}

bool *emheap_stacks_lacking_callers(const emheap_recording *recording) {
  const emheap_profile *profile = &recording->model.profile;
  bool *of_node = emheap_new_array(profile->tree.count, sizeof *of_node);
  for (uint32_t id = 1; id < profile->tree.count; id++) {
    const emheap_node *node = emheap_node_at(recording, id);
    // The placeholder is a stack's first frame, or follows its thread's.
    of_node[id] =
        of_node[node->parent] || (node->depth <= 2 && stands_for_callers(profile, node->frame));
  }
  bool *lacks = NULL;
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    if (of_node[emheap_node_of(recording, stack)]) {
      lacks = lacks ? lacks : emheap_new_array(emheap_stack_count(recording), sizeof *lacks);
      lacks[stack] = true;
    }
  }
  free(of_node);
  return lacks;
}

void emheap_groups_free(emheap_groups *groups) {
  emheap_interner_free(&groups->unqualified);
  emheap_interner_free(&groups->sites);
  emheap_interner_free(&groups->frames);
  emheap_interner_free(&groups->paths);
}
