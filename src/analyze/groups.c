#include "analyze/groups.h"

#include <stdlib.h>

// An id that two frames share if the grouping cannot tell them apart, or 0 for a frame that the
// grouping leaves out. `key` is scratch space.
static uint32_t key_of(emheap_groups *groups, const emheap_frames *frames, uint32_t id,
                       emheap_buffer *key) {
  emheap_frame frame = emheap_frames_frame(frames, id);
  emheap_function function = emheap_frames_function(frames, frame.function);
  if (function.role == EMHEAP_ROLE_THREAD && groups->grouping != EMHEAP_BY_LINE_AND_THREAD) {
    return 0;
  }
  key->size = 0;
  emheap_append_sized(key, function.name.bytes, function.name.size);
  if (groups->grouping != EMHEAP_BY_FUNCTION) {
    emheap_append_sized(key, frame.file.bytes, frame.file.size);
    emheap_append_unsigned(key, frame.line);
    emheap_append_unsigned(key, function.column);
  }
  return emheap_intern(&groups->frames, key->bytes, key->size);
}

uint32_t *emheap_group_stacks(emheap_groups *groups, const emheap_filter *filter) {
  const emheap_recording *recording = filter->recording;
  const emheap_profile *profile = &recording->model.profile;
  emheap_buffer key = {0};
  uint32_t *keys = emheap_new_array(profile->frames.added_count, sizeof *keys);
  for (uint32_t id = 1; id <= profile->frames.added_count; id++) {
    keys[id] = key_of(groups, &profile->frames, id, &key);
  }
  // By node: its group.
  uint32_t *paths = emheap_new_array(profile->tree.count, sizeof *paths);
  paths[0] = emheap_intern(&groups->paths, "", 0);
  for (uint32_t id = 1; id < profile->tree.count; id++) {
    const emheap_node *node = emheap_call_tree_node(&profile->tree, id);
    const uint32_t step[] = {paths[node->parent], keys[node->frame]};
    paths[id] = step[1] ? emheap_intern(&groups->paths, step, sizeof step) : step[0];
  }
  bool *selected = emheap_selected_stacks(filter);
  uint32_t *group_of = emheap_new_array(emheap_stack_count(recording), sizeof *group_of);
  for (uint32_t id = 1; id <= emheap_stack_count(recording); id++) {
    group_of[id] = selected[id] ? paths[emheap_node_of(recording, id)] : 0;
  }
  emheap_buffer_free(&key);
  free(keys);
  free(paths);
  free(selected);
  return group_of;
}

void emheap_groups_free(emheap_groups *groups) {
  emheap_interner_free(&groups->frames);
  emheap_interner_free(&groups->paths);
}
