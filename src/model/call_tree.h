// The call tree, which turns a call stack into one integer: the id of a node.
//
//     0 (root) ─ 1 main ┬ 2 load ─ 3 malloc
//                       └ 4 malloc
//
// Node 3 is the stack main → load → malloc, and node 4 is main → malloc. A parent's id is always
// smaller than its children's, and a node's frame and parent never change.
#ifndef EMHEAP_MODEL_CALL_TREE_H
#define EMHEAP_MODEL_CALL_TREE_H

#include "base/vector.h"

typedef struct {
  uint32_t frame;
  uint32_t parent;
  uint32_t stack;     // the id of this stack's statistics; 0 until the stack has allocated
  uint32_t depth;     // how many frames the stack has
  uint32_t outermost; // the node of the stack's outermost frame, which is a child of the root
  bool has_failed;    // An allocation at this stack has failed, and that has been reported.
  uint8_t shard;      // that holds this stack's blocks. A new node inherits its parent's.
  // A node's children form a search tree by frame; see base/search_tree.h.
  uint32_t first_child; // the root of that tree
  uint32_t branches[2]; // to two of this node's siblings
} emheap_node;

typedef struct {
  emheap_arena *arena;
  emheap_vector nodes;
  uint32_t count; // including the root
} emheap_call_tree;

// Makes a tree that has only its root. False when the arena has run out.
bool emheap_call_tree_init(emheap_call_tree *tree, emheap_arena *arena);

// The child of `parent` for `frame`, or 0.
uint32_t emheap_call_tree_find(const emheap_call_tree *tree, uint32_t parent, uint32_t frame);

// The child of `parent` for `frame`, which is added if it is new. 0 when the arena has run out.
uint32_t emheap_call_tree_intern(emheap_call_tree *tree, uint32_t parent, uint32_t frame);

// The node with this id. Nodes never move, so the pointer stays valid.
static inline emheap_node *emheap_call_tree_node(const emheap_call_tree *tree, uint32_t node) {
  return emheap_vector_item(&tree->nodes, node, sizeof(emheap_node));
}

#endif
