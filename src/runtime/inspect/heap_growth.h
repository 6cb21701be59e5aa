// Records which call stacks make the heap, and the linear memory, grow.
#ifndef EMHEAP_RUNTIME_INSPECT_HEAP_GROWTH_H
#define EMHEAP_RUNTIME_INSPECT_HEAP_GROWTH_H

#include "runtime/threads/thread.h"

// If this thread's last allocation grew the heap, charges that growth to its stack. If the linear
// memory has grown, for whatever reason, records that and fires the "grow" event. `request` is the
// allocation's size. The caller holds no lock.
void emheap_charge_growth(emheap_thread *thread, size_t request);

#endif
