// Stacks from stamps. profile/shadow_stack.h has the protocol.
#ifndef EMHEAP_SHADOW_H
#define EMHEAP_SHADOW_H

#include "track/js.h"
#include "track/runtime.h"
#include "track/thread.h"

// What a header knows, until the first allocation beneath it finds out what lies outside.
#define EMHEAP_PENDING UINT32_MAX

// False when there are no stamps to read, or no memory for their slots.
bool emheap_shadow_start(emheap_thread *thread, size_t most_slots);

// Pushes a header, and returns what the top must be set back to. With a ticket, it only brings the
// top back to the limit.
uintptr_t emheap_shadow_enter(emheap_entrance entrance);

// The node for what called the frames above `header`. It is in callers.c.
uint32_t emheap_callers_of(emheap_thread *thread, const emheap_slot *header,
                           const emheap_slot *top);

// The innermost slot that knows its node. The top must not be past the limit.
emheap_slot *emheap_known_slot(emheap_thread *thread);

// The call tree's node for the stack at this moment. The top must not be past the limit.
uint32_t emheap_shadow_node(emheap_thread *thread);

static inline emheap_slot *emheap_shadow_top(void) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the global is a pointer
  return (emheap_slot *)emheap_js_get_top();
}

#endif
