// The call tree, which makes a call stack one integer.
//
//     0 (root) ─ 1 main ┬ 2 load ─ 3 malloc
//                       └ 4 malloc
//
// Node 3 is the stack main → load → malloc, and node 4 is main → malloc. A parent's number is
// always smaller than its children's, and a node's frame and parent never change.
#ifndef EMHEAP_MODEL_CALL_TREE_H
#define EMHEAP_MODEL_CALL_TREE_H

#include "base/vector.h"

typedef struct {
  uint32_t frame;
  uint32_t parent;
  uint32_t stack; // this stack's stack in the ledger, once it has allocated
  uint32_t depth;
  uint32_t outermost; // the root's child that this node is under, or is
  bool has_failed;    // An allocation at this stack has failed, and that has been reported.
  uint8_t shard;      // of the block table, for this stack's blocks. It is its parent's.
  // The children form a search tree, in which each bit of the frame's hash picks a branch.
  uint32_t first_child;
  uint32_t branches[2];
} emheap_node;

typedef struct {
  emheap_arena *arena;
  emheap_vector nodes;
  uint32_t count;
} emheap_call_tree;

bool emheap_call_tree_init(emheap_call_tree *tree, emheap_arena *arena);

// The child of `parent` for `frame`, or 0.
uint32_t emheap_call_tree_find(emheap_call_tree *tree, uint32_t parent, uint32_t frame);

// The same, added if it is new. 0 when the arena has run out.
uint32_t emheap_call_tree_intern(emheap_call_tree *tree, uint32_t parent, uint32_t frame);

static inline emheap_node *emheap_call_tree_node(const emheap_call_tree *tree, uint32_t node) {
  return emheap_vector_item(&tree->nodes, node, sizeof(emheap_node));
}

#endif
