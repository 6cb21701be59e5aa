// The stack at this moment, from wherever this thread gets its stacks.
#ifndef EMHEAP_CURRENT_STACK_H
#define EMHEAP_CURRENT_STACK_H

#include "track/recent.h"
#include "track/shadow.h"

uint32_t emheap_current_node(emheap_thread *thread);

// The row that counts its blocks. NULL when the profile is not ready.
emheap_ledger_row *emheap_current_row(emheap_thread *thread);

// The same, by way of the recent stacks. `top` and `seed` are what the hook looked it up with.
emheap_ledger_row *emheap_recent_row(emheap_thread *thread, emheap_slot *top, emheap_seed seed);

#endif
