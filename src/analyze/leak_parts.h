// The first step of findings.h. A *part* is the leaking stacks beneath a line that makes an object,
// or else those of one site. Here the first three stacks are one part, at open:4.
//
//     open:4 → operator new                    The line allocates, so the rest is that object's.
//     open:4 → Mesh::Mesh:11 → operator new
//     open:4 → Mesh::Mesh:12 → load:30 → malloc
//     open:6 → log:8 → malloc                  a part at log:8
#ifndef EMHEAP_ANALYZE_LEAK_PARTS_H
#define EMHEAP_ANALYZE_LEAK_PARTS_H

#include "analyze/embind_classes.h"
#include "analyze/heap_graph.h"

// A block up to this size is taken for a struct.
enum { EMHEAP_LARGEST_STRUCT = 256 };

// The stacks that leak, and the evidence about them.
typedef struct {
  emheap_view view;        // whose recording has the stacks. Later snapshots are not looked at.
  emheap_metrics *earlier; // by stack. One that holds no more than it did then is clean.
  const emheap_ranked_stack *stacks;
  uint32_t count;
  emheap_ranked_stack *own_stacks; // `stacks`, unless they are borrowed
  emheap_buffer classes;           // emheap_class_count
  const emheap_heap_graph *graph;  // of any snapshot; may be NULL
} emheap_leaks;

// What a call (code_tree.h) has done.
typedef struct {
  uint32_t lines, leaking_lines; // that have allocated, and that have a leaking stack
  uint32_t path;                 // a hash of the former, which an early return changes
} emheap_call_facts;

typedef struct {
  uint32_t node;
  uint32_t stack;            // the index of the stack that allocates the object itself
  uint32_t leaf;             // of that stack
  const emheap_maker *maker; // if JavaScript has not deleted the object; or NULL
  bool is_buffer;            // Its blocks get larger, and no more.

  // From blame.h
  uint32_t blamed;       // `node`, or a caller of it
  bool has_clean_caller; // Somewhere else the same code does not leak.

  uint32_t owner; // From owners.h: another part, or 0.
} emheap_leak_part;

typedef struct {
  const emheap_leaks *leaks;
  emheap_code_tree tree;
  emheap_makers makers;
  emheap_call_facts *calls;
  uint32_t *leak_at;       // by node: 1 more than the index of the first stack that ends there
  uint32_t *of_stack;      // by the index of a stack: its part
  emheap_leak_part *items; // from index 1
  uint32_t count;
} emheap_leak_parts;

emheap_leak_parts emheap_find_leak_parts(const emheap_leaks *leaks);
void emheap_leak_parts_free(emheap_leak_parts *parts);

// 1 more than the index of the leaking stack that allocated a vertex of the graph, or 0.
uint32_t emheap_leak_of_vertex(const emheap_leak_parts *parts, uint32_t vertex);

// Whether the pointers in a leaked block can be believed. A large block that nothing has filled
// still has those of the blocks that were there before it.
bool emheap_has_true_pointers(const emheap_leak_parts *parts, uint32_t block);

// Whether the line that calls `node` can have been given its blocks. Through embind it cannot,
// except as the object of a class.
bool emheap_can_hand_over(const emheap_code_tree *tree, uint32_t node);

#endif
