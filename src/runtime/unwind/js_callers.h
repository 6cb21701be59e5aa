// Finds the callers of an entry from JS into wasm: its JavaScript frames, and any wasm that called
// those. This runs at the entry's first allocation, and asks the JS engine once at most.
#ifndef EMHEAP_RUNTIME_UNWIND_JS_CALLERS_H
#define EMHEAP_RUNTIME_UNWIND_JS_CALLERS_H

#include "runtime/threads/thread.h"

// Returns the call tree's node for the callers. `entry` is the entry's slot on the shadow stack.
// The caller holds no lock.
uint32_t emheap_capture_callers(emheap_thread *thread, const emheap_slot *entry,
                                const emheap_slot *top);

// The node that stands for callers which were not captured. The caller holds the global lock.
uint32_t emheap_uncaptured_node(emheap_thread *thread);

#endif
