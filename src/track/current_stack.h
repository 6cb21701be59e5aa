// The stack at this moment, from wherever this thread gets its stacks.
#ifndef EMHEAP_CURRENT_STACK_H
#define EMHEAP_CURRENT_STACK_H

#include "track/shadow.h"

uint32_t emheap_current_node(emheap_thread *thread);

// The row that counts its blocks. NULL when the profile is not ready.
emheap_ledger_row *emheap_current_row(emheap_thread *thread);

#endif
