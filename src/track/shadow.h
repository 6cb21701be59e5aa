// Stacks from stamps. profile/shadow_stack.h has the protocol.
#ifndef EMHEAP_SHADOW_H
#define EMHEAP_SHADOW_H

#include "track/js.h"
#include "track/runtime.h"
#include "track/thread.h"

// A header's node, until the first allocation beneath it finds out what lies outside.
#define EMHEAP_NODE_PENDING UINT32_MAX

// False when there are no stamps to read, or no memory for their slots.
bool emheap_shadow_start(emheap_thread *thread, size_t most_slots);

// Pushes a header, and returns what the top must be set back to.
uintptr_t emheap_shadow_enter(int from_prologue);

// The node for what called the frames above `header`. It is in callers.c.
uint32_t emheap_callers_of(emheap_thread *thread, const emheap_slot *header,
                           const emheap_slot *top);

// The call tree's node for the stack at this moment.
uint32_t emheap_shadow_node(emheap_thread *thread);

static inline emheap_slot *emheap_shadow_top(void) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the global is a pointer with a flag in it
  return (emheap_slot *)(emheap_js_get_top() & ~(uintptr_t)EMHEAP_FROM_WASM);
}

// The innermost slot that has a node, or is a header.
EMHEAP_HOT emheap_slot *emheap_known_slot(emheap_slot *slot) {
  while (slot->frame && !slot->node) {
    slot--;
  }
  return slot;
}

// Goes up from a slot that has a node, and gives one to each slot for as long as the steps are
// recent. Returns the step that it stopped at, and moves `*slot` to the last that has a node.
EMHEAP_HOT emheap_recent_step *emheap_follow_recent(const emheap_thread *thread, emheap_slot **slot,
                                                    const emheap_slot *top) {
  emheap_recent_step *const recent = thread->recent;
  const uint32_t shift = thread->recent_shift;
  emheap_recent_step *step = NULL;
  uint32_t node = (*slot)->node;
  for (uint32_t hash = emheap_call_tree_node(&emheap_state.profile.tree, node)->hash;
       *slot < top;) {
    uint32_t frame = (*slot)[1].frame;
    hash = emheap_extend_hash(hash, frame);
    step = &recent[hash >> shift];
    if (step->parent != node || step->frame != frame) {
      break;
    }
    node = (++*slot)->node = step->child;
  }
  return step;
}

// The row for the stack at this moment, if it can be had from recent steps alone.
EMHEAP_HOT emheap_ledger_row *emheap_recent_row(const emheap_thread *thread, emheap_slot *top) {
  emheap_slot *slot = top <= thread->limit ? emheap_known_slot(top) : top;
  if (slot == top || slot->node == EMHEAP_NODE_PENDING) {
    return NULL;
  }
  const emheap_recent_step *step = emheap_follow_recent(thread, &slot, top);
  return slot == top ? step->row : NULL;
}

#endif
