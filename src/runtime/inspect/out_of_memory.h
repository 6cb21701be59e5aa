// Reports failed allocations.
//
// In a build that aborts when memory is full, the abort would come inside the allocator, with its
// lock held. So the allocator's sbrk is refused instead, and the allocator returns NULL. The hook
// saves the failure and then makes the same sbrk call itself, which aborts as the original would
// have. The bridge asks for the report as the abort begins.
#ifndef EMHEAP_RUNTIME_INSPECT_OUT_OF_MEMORY_H
#define EMHEAP_RUNTIME_INSPECT_OUT_OF_MEMORY_H

#include <stddef.h>

#include "export/failure_report.h"

// Call when an allocation of `size` bytes has returned NULL, with no lock held. Tells the bridge of
// the first failure at each call stack. May abort the app, as described above.
void emheap_report_failure(size_t size);

// False unless one of this thread's latest allocations failed.
bool emheap_read_failure(emheap_failure_facts *facts);

// Call once the bridge has the report, so that it can tell a listener's failure from the app's.
void emheap_forget_failure(void);

#endif
