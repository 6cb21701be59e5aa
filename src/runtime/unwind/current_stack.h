// The call stack at this moment, from stamps or from the JS engine, whichever the thread uses. The
// caller holds no lock.
#ifndef EMHEAP_RUNTIME_UNWIND_CURRENT_STACK_H
#define EMHEAP_RUNTIME_UNWIND_CURRENT_STACK_H

#include "runtime/unwind/stack_cache.h"
#include "runtime/unwind/stamped_stack.h"

// The stack's node in the call tree.
uint32_t emheap_current_node(emheap_thread *thread);

// The same from the JS engine, which also knows the functions that have no stamps.
uint32_t emheap_current_engine_node(emheap_thread *thread);

// The statistics that count the stack's blocks from malloc. NULL when the profile is not ready, or
// the profiler has stopped.
emheap_stack_stats *emheap_current_stack(emheap_thread *thread);

// A stack enters the cache only with this many blocks, so that the slow path sees its first ones.
enum { EMHEAP_UNCACHED_BLOCKS = 8 };

// The same, through the stack cache. `top` and `leaf` are what the hook's fast path probed with.
emheap_stack_stats *emheap_current_stack_cached(emheap_thread *thread, emheap_slot *top,
                                                emheap_leaf leaf);

#endif
