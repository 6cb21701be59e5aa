// The stack at this moment, from wherever this thread gets its stacks.
#ifndef EMHEAP_CURRENT_STACK_H
#define EMHEAP_CURRENT_STACK_H

#include "track/shadow.h"

uint32_t emheap_current_node_slowly(emheap_thread *thread);

EMHEAP_HOT uint32_t emheap_current_node(emheap_thread *thread) {
  return thread->mode == EMHEAP_STAMPED ? emheap_shadow_node(thread)
                                        : emheap_current_node_slowly(thread);
}

// Where a stack's blocks are counted.
typedef struct {
  uint32_t row;
  uint32_t shard;
} emheap_place;

uint32_t emheap_new_row(uint32_t node);

EMHEAP_HOT emheap_place emheap_place_of(uint32_t node) {
  const emheap_profile *profile = &emheap_state.profile;
  if (!node && !profile->ready) {
    return (emheap_place){0};
  }
  const emheap_node *leaf = emheap_call_tree_node(&profile->tree, node);
  uint32_t row = leaf->stack ? leaf->stack : emheap_new_row(node);
  // All stacks without a row of their own share one.
  bool shared = EMHEAP_SHARDS == 1 || row == profile->heaps[0].unrecorded_row;
  return (emheap_place){row, shared ? 0 : leaf->shard};
}

#endif
