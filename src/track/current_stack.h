// The stack at this moment, from wherever this thread gets its stacks. Needs the lock.
#ifndef EMHEAP_CURRENT_STACK_H
#define EMHEAP_CURRENT_STACK_H

#include "track/shadow.h"

uint32_t emheap_current_node_slowly(emheap_thread *thread);

EMHEAP_HOT uint32_t emheap_current_node(emheap_thread *thread) {
  return thread->mode == EMHEAP_STAMPED ? emheap_shadow_node(thread)
                                        : emheap_current_node_slowly(thread);
}

#endif
