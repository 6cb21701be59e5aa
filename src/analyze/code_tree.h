// A recording's call tree as the user's code sees it: threads are merged, and each node knows the
// nearest caller that is the user's own.
//
//     node                          own_caller    call
//     1  main:9                     0             1
//     2  └ open:4                   1             2      A *call* is a function beneath one node,
//     3    └ std::vector::resize    2             3      so its lines are siblings.
//     4      └ malloc               2             4
//     5  └ open:6                   1             2
#ifndef EMHEAP_ANALYZE_CODE_TREE_H
#define EMHEAP_ANALYZE_CODE_TREE_H

#include "analyze/filter.h"
#include "analyze/function_names.h"

typedef struct {
  emheap_string name, file;
  uint32_t line;
  uint32_t line_key, function_key; // Frames that are alike in this respect have the same key.
  emheap_role role;
  emheap_purpose purpose;
  bool is_own;
  bool is_app_wasm; // It is not the runtime's or an allocator, though it may be a library's.
} emheap_code_frame;

// Node 0 is the root. Where threads have a path in common, only its first node is filled in.
typedef struct {
  uint32_t frame, parent, own_caller, call;
  uint32_t first; // the node that stands for this one
} emheap_code_node;

typedef struct {
  const emheap_recording *recording;
  emheap_code_frame *frames;
  emheap_code_node *nodes; // with the ids of the call tree, so a caller comes before its callees
  uint32_t node_count, call_count;
} emheap_code_tree;

// Code is the user's own unless the filter, its name or its lack of a file says otherwise. With
// `skips_wrappers`, neither is a function that stands for malloc.
emheap_code_tree emheap_code_tree_build(const emheap_filter *filter, bool skips_wrappers);
void emheap_code_tree_free(emheap_code_tree *tree);

static inline const emheap_code_frame *emheap_code_at(const emheap_code_tree *tree, uint32_t node) {
  return &tree->frames[tree->nodes[node].frame];
}

static inline uint32_t emheap_leaf_of(const emheap_code_tree *tree, uint32_t stack) {
  return tree->nodes[emheap_node_of(tree->recording, stack)].first;
}

// The innermost own node of the stack that ends at `leaf`. In a stack with none, that is the
// caller of the allocation function.
uint32_t emheap_site_node(const emheap_code_tree *tree, uint32_t leaf);

// The node that `caller` calls on the way to `leaf`, or 0 if `caller` is not above `leaf`.
uint32_t emheap_callee_toward(const emheap_code_tree *tree, uint32_t caller, uint32_t leaf);

#endif
