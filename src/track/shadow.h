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

uint32_t emheap_shadow_overflowed_node(emheap_thread *thread);
uint32_t emheap_shadow_find_child(emheap_recent_child *recent, uint64_t key);

EMHEAP_HOT uint32_t emheap_shadow_child(emheap_thread *thread, uint32_t parent, uint32_t frame) {
  uint64_t key = (uint64_t)parent << 32 | frame;
  emheap_recent_child *recent =
      &thread->recent[(parent * 0x9e3779b1U + frame * 0x85ebca6bU) >> thread->recent_shift];
  return recent->key == key ? recent->child : emheap_shadow_find_child(recent, key);
}

static inline emheap_slot *emheap_shadow_top(void) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the global is a pointer with a flag in it
  return (emheap_slot *)(emheap_js_get_top() & ~(uintptr_t)EMHEAP_FROM_WASM);
}

// The call tree's node for the stack at this moment.
EMHEAP_HOT uint32_t emheap_shadow_node(emheap_thread *thread) {
  emheap_slot *top = emheap_shadow_top();
  if (top > thread->limit) {
    return emheap_shadow_overflowed_node(thread);
  }
  emheap_slot *slot = top;
  while (slot->frame && !slot->node) {
    slot--;
  }
  if (slot->node == EMHEAP_NODE_PENDING) {
    slot->node = emheap_callers_of(thread, slot, top);
  }
  uint32_t node = slot->node;
  while (slot < top) {
    slot++;
    node = emheap_shadow_child(thread, node, slot->frame);
    slot->node = node;
  }
  return node;
}

#endif
