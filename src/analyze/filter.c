#include "analyze/filter.h"

#include <stdlib.h>

#include "analyze/emscripten_buffers.h"

uint8_t *emheap_flags_of_nodes(const emheap_filter *filter) {
  const emheap_call_tree *tree = &filter->recording->model.profile.tree;
  uint8_t *flags = emheap_new_array(tree->count, sizeof *flags);
  for (uint32_t id = 1; id < tree->count; id++) {
    const emheap_node *node = emheap_call_tree_node(tree, id);
    flags[id] = flags[node->parent] | filter->frame_flags[node->frame];
  }
  return flags;
}

bool *emheap_selected_stacks(const emheap_filter *filter) {
  const emheap_recording *recording = filter->recording;
  uint8_t *flags = emheap_flags_of_nodes(filter);
  bool *skipped = filter->skips_emscriptens ? emheap_emscripten_buffers(recording) : NULL;
  bool *selected = emheap_new_array(emheap_stack_count(recording), sizeof *selected);
  for (uint32_t id = 1; id <= emheap_stack_count(recording); id++) {
    const emheap_stack_stats *stack = emheap_stats_of(recording, id);
    selected[id] = (filter->heap == EMHEAP_ALL_HEAPS || filter->heap == stack->heap) &&
                   emheap_selects_flags(filter, flags[stack->node]) && !(skipped && skipped[id]);
  }
  free(flags);
  free(skipped);
  return selected;
}

bool emheap_has_suppressions(const emheap_filter *filter) {
  bool found = false;
  for (uint32_t id = 1; id <= filter->recording->model.profile.frames.added_count; id++) {
    found |= (filter->frame_flags[id] & EMHEAP_SUPPRESSED) != 0;
  }
  return found;
}
