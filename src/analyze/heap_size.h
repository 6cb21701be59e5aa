// The size of malloc's heap: its live blocks, their overhead, and the free space between them. It
// can keep growing while the live bytes are level, when new blocks no longer fit the holes.
#ifndef EMHEAP_ANALYZE_HEAP_SIZE_H
#define EMHEAP_ANALYZE_HEAP_SIZE_H

#include "analyze/cycles.h"

// The memory breakdown as of a snapshot.
void emheap_breakdown_at(const emheap_recording *recording, uint32_t snapshot,
                         emheap_memory_breakdown *breakdown);

double emheap_heap_size(const emheap_memory_breakdown *breakdown);

// The largest that the heap has been, up to and including a snapshot.
double emheap_largest_heap_size(const emheap_recording *recording, uint32_t last);

// The bytes a cycle by which free space makes the heap grow. 0 if it does not, or is settling down.
double emheap_find_heap_growth(const emheap_recording *recording, const emheap_cycles *cycles);

#endif
