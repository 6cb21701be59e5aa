// A snapshot's counters are the fields of the public emheap_stats, whose order is therefore part of
// the recording format.
#ifndef EMHEAP_RECORDING_COUNTERS_H
#define EMHEAP_RECORDING_COUNTERS_H

#include "emheap.h"
#include "model/profile.h"
#include "recording/format.h"

// Sets those fields of `stats` that follow from the profile alone.
void emheap_read_profile_stats(const emheap_profile *profile, emheap_stats *stats);

void emheap_set_counters(emheap_counters_field *counters, const emheap_stats *stats);

// A field that the recording does not have is 0.
emheap_stats emheap_get_counters(const emheap_counters_field *counters);

#endif
