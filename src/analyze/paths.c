#include "analyze/paths.h"

#include <stdlib.h>

uint32_t emheap_paths_find(const emheap_paths *paths, uint32_t parent, uint32_t key) {
  const uint32_t step[] = {parent, key};
  return emheap_interner_find(&paths->index, step, sizeof step);
}

// The path that adds `key` to `parent`, which is added if it is new.
static uint32_t extend(emheap_paths *paths, uint32_t parent, uint32_t key) {
  if (!key ||
      (paths->without_repeats && EMHEAP_ITEMS(emheap_path, paths->list)[parent].key == key)) {
    return parent;
  }
  const uint32_t step[] = {parent, key};
  uint32_t path = emheap_intern(&paths->index, step, sizeof step);
  if (path == EMHEAP_COUNT(emheap_path, paths->list)) {
    emheap_append(&paths->list, &(emheap_path){.parent = parent, .key = key}, sizeof(emheap_path));
  }
  return path;
}

static uint32_t path_from_leaf(emheap_paths *paths, const emheap_call_tree *tree,
                               const uint32_t *keys, uint32_t node) {
  uint32_t path = 0;
  for (; node; node = emheap_call_tree_node(tree, node)->parent) {
    path = extend(paths, path, keys[emheap_call_tree_node(tree, node)->frame]);
  }
  return path;
}

void emheap_paths_add(emheap_paths *paths, const emheap_keyed_view *keyed, double sign) {
  const emheap_recording *recording = keyed->view.filter.recording;
  const emheap_call_tree *tree = &recording->model.profile.tree;
  if (paths->list.size == 0) {
    emheap_append(&paths->list, &(emheap_path){0}, sizeof(emheap_path));
  }
  // From the root, a path extends that of the parent node, so one pass finds them all.
  uint32_t *by_node = emheap_new_array(tree->count, sizeof *by_node);
  for (uint32_t id = 1; !paths->from_leaf && id < tree->count; id++) {
    const emheap_node *node = emheap_call_tree_node(tree, id);
    by_node[id] = extend(paths, by_node[node->parent], keyed->keys[node->frame]);
  }
  bool *selected = emheap_selected_stacks(&keyed->view.filter);
  emheap_metrics *by_stack = emheap_metrics_at(recording, keyed->view.snapshot);
  bool in_bytes = emheap_metric_is_bytes(paths->metric);
  for (uint32_t stack = 1; stack <= emheap_stack_count(recording); stack++) {
    if (!selected[stack]) {
      continue;
    }
    const uint64_t *metrics = by_stack[stack].metrics;
    uint32_t node = emheap_node_of(recording, stack);
    uint32_t path =
        paths->from_leaf ? path_from_leaf(paths, tree, keyed->keys, node) : by_node[node];
    path = path ? path : extend(paths, 0, keyed->keys[0]);
    emheap_amounts *self = &EMHEAP_ITEMS(emheap_path, paths->list)[path].self;
    uint64_t total = metrics[in_bytes ? EMHEAP_TOTAL_BYTES : EMHEAP_TOTAL_BLOCKS];
    self->net += sign * emheap_amount(recording, stack, metrics[paths->metric]);
    self->allocated += sign * emheap_amount(recording, stack, total);
    self->freed +=
        sign * emheap_amount(recording, stack,
                             total - metrics[in_bytes ? EMHEAP_LIVE_BYTES : EMHEAP_LIVE_BLOCKS]);
  }
  free(by_stack);
  free(by_node);
  free(selected);
}

void emheap_paths_free(emheap_paths *paths) {
  emheap_buffer_free(&paths->list);
  emheap_interner_free(&paths->index);
}

uint32_t emheap_site_key(const emheap_keyed_view *keyed, uint32_t stack) {
  const emheap_recording *recording = keyed->view.filter.recording;
  const emheap_node *node = emheap_node_at(recording, emheap_node_of(recording, stack));
  while (node->frame && !keyed->keys[node->frame]) {
    node = emheap_node_at(recording, node->parent);
  }
  return keyed->keys[node->frame];
}
