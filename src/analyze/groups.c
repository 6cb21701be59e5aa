#include "analyze/groups.h"

#include <math.h>
#include <stdlib.h>

bool *emheap_selected_stacks(const emheap_selection *selection) {
  const emheap_recording *recording = selection->recording;
  const emheap_call_tree *tree = &recording->model.profile.tree;
  uint8_t *flags = emheap_new_array(tree->count, sizeof *flags);
  for (uint32_t id = 1; id < tree->count; id++) {
    const emheap_node *node = emheap_call_tree_node(tree, id);
    flags[id] = flags[node->parent] | selection->frame_flags[node->frame];
  }
  bool *selected = emheap_new_array(emheap_stack_count(recording), sizeof *selected);
  for (uint32_t id = 1; id <= emheap_stack_count(recording); id++) {
    const emheap_stack_stats *stack = emheap_stats_of(recording, id);
    selected[id] =
        (selection->heap == EMHEAP_ALL_HEAPS || selection->heap == stack->heap) &&
        (flags[stack->node] & (selection->required | EMHEAP_IGNORE)) == selection->required;
  }
  free(flags);
  return selected;
}

// 0 for a frame that makes no difference.
static uint32_t key_of(emheap_groups *groups, const emheap_frames *frames, uint32_t id,
                       emheap_buffer *key) {
  emheap_frame frame = emheap_frames_frame(frames, id);
  emheap_function function = emheap_frames_function(frames, frame.function);
  if (function.role == EMHEAP_ROLE_THREAD && groups->likeness != EMHEAP_BY_PLACE) {
    return 0;
  }
  key->size = 0;
  emheap_append_sized(key, function.name.bytes, function.name.size);
  if (groups->likeness != EMHEAP_BY_NAME) {
    emheap_append_sized(key, frame.file.bytes, frame.file.size);
    emheap_append_unsigned(key, frame.line);
    emheap_append_unsigned(key, function.column);
  }
  return emheap_intern(&groups->frames, key->bytes, key->size);
}

uint32_t *emheap_group_stacks(emheap_groups *groups, const emheap_selection *selection) {
  const emheap_recording *recording = selection->recording;
  const emheap_profile *profile = &recording->model.profile;
  emheap_buffer key = {0};
  uint32_t *keys = emheap_new_array(profile->frames.added_count, sizeof *keys);
  for (uint32_t id = 1; id <= profile->frames.added_count; id++) {
    keys[id] = key_of(groups, &profile->frames, id, &key);
  }
  uint32_t *paths = emheap_new_array(profile->tree.count, sizeof *paths);
  paths[0] = emheap_intern(&groups->paths, "", 0);
  for (uint32_t id = 1; id < profile->tree.count; id++) {
    const emheap_node *node = emheap_call_tree_node(&profile->tree, id);
    const uint32_t step[] = {paths[node->parent], keys[node->frame]};
    paths[id] = step[1] ? emheap_intern(&groups->paths, step, sizeof step) : step[0];
  }
  bool *selected = emheap_selected_stacks(selection);
  uint32_t *stacks = emheap_new_array(emheap_stack_count(recording), sizeof *stacks);
  for (uint32_t id = 1; id <= emheap_stack_count(recording); id++) {
    stacks[id] = selected[id] ? paths[emheap_stats_of(recording, id)->node] : 0;
  }
  emheap_buffer_free(&key);
  free(keys);
  free(paths);
  free(selected);
  return stacks;
}

void emheap_groups_free(emheap_groups *groups) {
  emheap_interner_free(&groups->frames);
  emheap_interner_free(&groups->paths);
}

static int compare_ranks(const void *first, const void *second) {
  const emheap_finding *a = first;
  const emheap_finding *b = second;
  if ((a->rank > 0) != (b->rank > 0)) {
    return a->rank > 0 ? -1 : 1;
  }
  if (a->rank != b->rank) {
    return fabs(a->rank) > fabs(b->rank) ? -1 : 1;
  }
  return (a->stack > b->stack) - (a->stack < b->stack);
}

emheap_findings emheap_rank_findings(emheap_finding *items, const emheap_groups *groups) {
  emheap_findings findings = {.items = items};
  for (uint32_t group = 1; group <= groups->paths.count; group++) {
    for (int metric = 0; metric < EMHEAP_METRIC_COUNT; metric++) {
      findings.totals[metric] += items[group].metrics[metric];
    }
    if (items[group].rank != 0) {
      items[findings.count++] = items[group];
    }
  }
  qsort(items, findings.count, sizeof *items, compare_ranks);
  return findings;
}
