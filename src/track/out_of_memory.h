// Failed allocations.
//
// In a build that aborts when memory is full, the abort would come inside the allocator, with its
// lock held. So the allocator's sbrk is refused instead and it returns NULL; the hook notes the
// failure and then makes the same request itself, which aborts as it would have. The bridge asks
// for the report as the abort begins.
#ifndef EMHEAP_OUT_OF_MEMORY_H
#define EMHEAP_OUT_OF_MEMORY_H

#include <stddef.h>

#include "export/failure_report.h"

void emheap_report_failure(size_t size);

// False unless one of this thread's latest allocations failed.
bool emheap_read_failure(emheap_failure_facts *facts);

#endif
