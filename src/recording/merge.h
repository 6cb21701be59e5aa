// Merges two neighbouring snapshots, so that an app's recording does not grow without end.
#ifndef EMHEAP_RECORDING_MERGE_H
#define EMHEAP_RECORDING_MERGE_H

#include "base/cursor.h"
#include "base/writer.h"

// `source` holds two snapshot records. Writes one that has the changes of both and the larger of
// their `max_live_bytes`. The rest is the later one's.
void emheap_merge_snapshots(emheap_writer *writer, const emheap_source *source);

#endif
