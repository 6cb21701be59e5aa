// Reads call stacks from the shadow stack that stamped code keeps. model/shadow_stack.h has the
// protocol.
#ifndef EMHEAP_RUNTIME_UNWIND_STAMPED_STACK_H
#define EMHEAP_RUNTIME_UNWIND_STAMPED_STACK_H

#include "runtime/host/imports.h"
#include "runtime/threads/thread.h"

// The node_plus_one of an entry from JS whose callers have not been captured yet.
#define EMHEAP_CALLERS_PENDING UINT32_MAX

// Gives the thread its shadow stack and its stack cache. False when the wasm has no stamps, or the
// budget has no room for them. The caller holds the global lock.
bool emheap_shadow_start(emheap_thread *thread, size_t max_slots);

// The caller of these two holds no lock, and the top must not be past the limit.

// The innermost slot that has its node. If that is an entry slot whose callers are pending, this
// captures them.
emheap_slot *emheap_innermost_resolved_slot(emheap_thread *thread);

// The call tree's node for the stack at this moment. Gives every slot its node.
uint32_t emheap_shadow_node(emheap_thread *thread);

static inline emheap_slot *emheap_shadow_top(void) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the global is a pointer
  return (emheap_slot *)emheap_js_get_top();
}

#endif
