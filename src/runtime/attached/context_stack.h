// unwind/current_stack.h for an attached module, from the contexts of model/call_context.h.
//
// A stack is the callers of an entry, and a context beneath them. The JS engine is asked once for
// each entry that allocates, and once for each new stack. context_callers.h says when the first of
// these is left out.
#ifndef EMHEAP_RUNTIME_ATTACHED_CONTEXT_STACK_H
#define EMHEAP_RUNTIME_ATTACHED_CONTEXT_STACK_H

#include <stdint.h>

// Says where the block that is about to be counted comes from.
void emheap_set_context(uint64_t context, uint32_t entry);

#endif
