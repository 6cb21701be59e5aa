// The public counters, as far as a profile alone knows them, and as a recording holds them.
#ifndef EMHEAP_RECORDING_COUNTERS_H
#define EMHEAP_RECORDING_COUNTERS_H

#include "emheap.h"
#include "model/profile.h"
#include "recording/format.h"

void emheap_read_profile_stats(const emheap_profile *profile, emheap_stats *stats);

void emheap_set_counters(emheap_moment *moment, const emheap_stats *stats);
emheap_stats emheap_get_counters(const emheap_moment *moment);

#endif
