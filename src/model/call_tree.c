#include "model/call_tree.h"

#include "base/hash.h"
#include "base/search_tree.h"

bool emheap_call_tree_init(emheap_call_tree *tree, emheap_arena *arena) {
  *tree = (emheap_call_tree){.arena = arena, .count = 1};
  return emheap_vector_reserve(&tree->nodes, arena, 1, sizeof(emheap_node));
}

typedef struct {
  const emheap_call_tree *tree;
  uint32_t frame;
} child_query;

static uint32_t *emheap_visit_child(const void *context, uint32_t id) {
  const child_query *query = context;
  emheap_node *child = emheap_call_tree_node(query->tree, id);
  return child->frame == query->frame ? NULL : child->branches;
}

// The link that holds the child, or the empty link where the child belongs.
static uint32_t *link_to(const emheap_call_tree *tree, uint32_t parent, uint32_t frame) {
  return emheap_search_tree_link(&emheap_call_tree_node(tree, parent)->first_child,
                                 emheap_hash_add(0, frame), emheap_visit_child,
                                 &(child_query){tree, frame});
}

uint32_t emheap_call_tree_find(const emheap_call_tree *tree, uint32_t parent, uint32_t frame) {
  return *link_to(tree, parent, frame);
}

uint32_t emheap_call_tree_intern(emheap_call_tree *tree, uint32_t parent, uint32_t frame) {
  emheap_node *caller = emheap_call_tree_node(tree, parent);
  uint32_t *link = link_to(tree, parent, frame);
  if (!*link &&
      emheap_vector_reserve(&tree->nodes, tree->arena, tree->count + 1, sizeof(emheap_node))) {
    uint32_t child = tree->count++;
    *emheap_call_tree_node(tree, child) =
        (emheap_node){.frame = frame,
                      .parent = parent,
                      .depth = caller->depth + 1,
                      .shard = caller->shard,
                      .outermost = parent ? caller->outermost : child};
    *link = child;
  }
  return *link;
}
