#include "analyze/filter.h"

#include <stdlib.h>

bool *emheap_selected_stacks(const emheap_filter *filter) {
  const emheap_recording *recording = filter->recording;
  const emheap_call_tree *tree = &recording->model.profile.tree;
  // By node: the flags of its frame and of all its callers' frames.
  uint8_t *flags = emheap_new_array(tree->count, sizeof *flags);
  for (uint32_t id = 1; id < tree->count; id++) {
    const emheap_node *node = emheap_call_tree_node(tree, id);
    flags[id] = flags[node->parent] | filter->frame_flags[node->frame];
  }
  int excluded = EMHEAP_IGNORE | (filter->keeps_suppressed ? 0 : EMHEAP_SUPPRESSED);
  bool *selected = emheap_new_array(emheap_stack_count(recording), sizeof *selected);
  for (uint32_t id = 1; id <= emheap_stack_count(recording); id++) {
    const emheap_stack_stats *stack = emheap_stats_of(recording, id);
    selected[id] = (filter->heap == EMHEAP_ALL_HEAPS || filter->heap == stack->heap) &&
                   (flags[stack->node] & (filter->required | excluded)) == filter->required;
  }
  free(flags);
  return selected;
}

bool emheap_has_suppressions(const emheap_filter *filter) {
  bool found = false;
  for (uint32_t id = 1; id <= filter->recording->model.profile.frames.added_count; id++) {
    found |= (filter->frame_flags[id] & EMHEAP_SUPPRESSED) != 0;
  }
  return found;
}
