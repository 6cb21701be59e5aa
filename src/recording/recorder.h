// Adds snapshots to a recording, each with whatever is new in the profile's tables. It allocates
// nothing, and the profile must not change during a call.
#ifndef EMHEAP_RECORDING_RECORDER_H
#define EMHEAP_RECORDING_RECORDER_H

#include "model/profile.h"
#include "recording/records.h"

enum { EMHEAP_ALL_METRICS = (1 << EMHEAP_METRIC_COUNT) - 1 };

typedef struct {
  emheap_profile *profile;
  emheap_writer *writer;
  bool (*has_room)(uint64_t size); // may be NULL
  // How much of the profile the recording has.
  uint32_t node_count;
  uint32_t stack_count;
  uint32_t heap_count;
  uint32_t growth_count;
  uint32_t gauge_count;
  emheap_memory_breakdown *space; // at its last snapshot; may be NULL, if no snapshot has one
} emheap_recorder;

typedef struct {
  uint64_t start_time;    // in milliseconds since 1970
  uint32_t known_metrics; // a bit for each
  emheap_string settings; // JSON
} emheap_recording_header;

typedef struct {
  emheap_record_kind kind;
  emheap_string label;
  emheap_moment moment;
  emheap_size_histogram
      *sizes[EMHEAP_MAX_HEAPS];         // changes, which are cleared once written; may be NULL
  const emheap_memory_breakdown *space; // may be NULL
  // What is counted outside malloc. Gauges are numbered from 1, and there are never fewer.
  uint32_t gauge_count;
  emheap_string (*gauge_name)(uint32_t gauge);
  int64_t (*gauge_change)(uint32_t gauge);
  void (*put_graph)(emheap_writer *writer); // may be NULL; it needs a recording with endless room
} emheap_new_snapshot;

void emheap_record_header(emheap_recorder *recorder, const emheap_recording_header *header);

// False when there was no room. The recording is then still sound, and the next snapshot has this
// one's changes.
bool emheap_record_snapshot(emheap_recorder *recorder, const emheap_new_snapshot *snapshot);

#endif
