// Stacks from stamps. profile/shadow_stack.h has the protocol.
#ifndef EMHEAP_SHADOW_H
#define EMHEAP_SHADOW_H

#include "profile/shadow_stack.h"
#include "track/js.h"
#include "track/runtime.h"

// A header's node, until the first allocation beneath it asks the engine what lies outside.
#define EMHEAP_NODE_PENDING UINT32_MAX

typedef struct {
  emheap_slot *base;
  emheap_slot *limit;
  bool has_stale_slots;
} emheap_shadow;

extern emheap_shadow emheap_shadow_stack;

// False when there are no stamps to read, or no memory for their slots.
bool emheap_shadow_start(void);

// Pushes a header, and returns what the top must be set back to.
uintptr_t emheap_shadow_enter(int from_prologue);

uint32_t emheap_shadow_resolve(emheap_slot *header, const emheap_slot *top);
uint32_t emheap_shadow_overflowed_node(void);

static inline emheap_slot *emheap_shadow_top(void) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the global is a pointer with a flag in it
  return (emheap_slot *)(emheap_js_get_top() & ~(uintptr_t)EMHEAP_FROM_WASM);
}

// The call tree's node for the stack at this moment.
__attribute__((always_inline)) static inline uint32_t emheap_shadow_node(void) {
  emheap_slot *top = emheap_shadow_top();
  if (top > emheap_shadow_stack.limit) {
    return emheap_shadow_overflowed_node();
  }
  emheap_slot *slot = top;
  while (slot->frame && !slot->node) {
    slot--;
  }
  uint32_t node = slot->node;
  if (node == EMHEAP_NODE_PENDING) {
    node = emheap_shadow_resolve(slot, top);
  }
  while (slot < top) {
    slot++;
    node = emheap_profile_child(&emheap_state.profile, node, slot->frame);
    slot->node = node;
  }
  return node;
}

#endif
