#include "model/call_tree.h"

#include "base/hash.h"

bool emheap_call_tree_init(emheap_call_tree *tree, emheap_arena *arena) {
  *tree = (emheap_call_tree){.arena = arena, .count = 1};
  return emheap_vector_reserve(&tree->nodes, arena, 1, sizeof(emheap_node));
}

// The link that holds the child, or the empty one where it belongs.
static uint32_t *link_to(emheap_call_tree *tree, uint32_t parent, uint32_t frame) {
  uint32_t *link = &emheap_call_tree_node(tree, parent)->first_child;
  for (uint64_t route = emheap_hash_add(0, frame); *link; route >>= 1) {
    emheap_node *child = emheap_call_tree_node(tree, *link);
    if (child->frame == frame) {
      break;
    }
    link = &child->branches[route & 1];
  }
  return link;
}

uint32_t emheap_call_tree_find(emheap_call_tree *tree, uint32_t parent, uint32_t frame) {
  return *link_to(tree, parent, frame);
}

uint32_t emheap_call_tree_intern(emheap_call_tree *tree, uint32_t parent, uint32_t frame) {
  emheap_node *above = emheap_call_tree_node(tree, parent);
  uint32_t *link = link_to(tree, parent, frame);
  if (!*link &&
      emheap_vector_reserve(&tree->nodes, tree->arena, tree->count + 1, sizeof(emheap_node))) {
    uint32_t child = tree->count++;
    *emheap_call_tree_node(tree, child) =
        (emheap_node){.frame = frame,
                      .parent = parent,
                      .depth = above->depth + 1,
                      .shard = above->shard,
                      .outermost = parent ? above->outermost : child};
    *link = child;
  }
  return *link;
}
