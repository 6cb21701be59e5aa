// A snapshot's counters are the fields of the public emheap_stats, whose order is therefore part of
// the recording format.
#ifndef EMHEAP_RECORDING_COUNTERS_H
#define EMHEAP_RECORDING_COUNTERS_H

#include "emheap.h"
#include "recording/recorder.h"

// Sets those fields of `stats` that follow from the profile alone.
void emheap_read_profile_stats(const emheap_profile *profile, emheap_stats *stats);

void emheap_set_counters(emheap_counters_field *counters, const emheap_stats *stats);

// A field that the recording does not have is 0.
emheap_stats emheap_get_counters(const emheap_counters_field *counters);

// Adds a mark for a profile that was built from files, with the counters that follow from its
// stacks. `is_change` says that the totals count from an upload.
void emheap_record_loaded_mark(emheap_recorder *recorder, const char *label, uint64_t microseconds,
                               bool is_change);

#endif
