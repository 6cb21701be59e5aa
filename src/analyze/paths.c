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

void emheap_paths_add(emheap_paths *paths, const emheap_keyed_view *keyed,
                      const emheap_ranked_stack *items, uint32_t count, uint32_t *path_of) {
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
  for (uint32_t i = 1; i <= count; i++) {
    if (items[i].recording == recording) {
      uint32_t node = emheap_node_of(recording, items[i].stack);
      uint32_t path =
          paths->from_leaf ? path_from_leaf(paths, tree, keyed->keys, node) : by_node[node];
      path_of[i] = path ? path : extend(paths, 0, keyed->keys[0]);
    }
  }
  free(by_node);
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
