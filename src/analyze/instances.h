// Finds instances that pile up: more of them outlive the forced garbage collection in each cycle.
#ifndef EMHEAP_ANALYZE_INSTANCES_H
#define EMHEAP_ANALYZE_INSTANCES_H

#include "analyze/gauges.h"

// The notes of instances whose counts grow, as a list of emheap_growing_gauge that the caller
// frees. They cover the whole run, which may outlast this recording's instance, so this sets
// `cycles` to how many were judged.
emheap_buffer emheap_find_piled_instances(const emheap_recording *recording, uint32_t warmup,
                                          uint32_t *cycles);

#endif
