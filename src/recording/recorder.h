// Adds snapshots to a recording, each with whatever is new in the profile's tables. It allocates
// nothing, and the profile must not change during a call.
#ifndef EMHEAP_RECORDING_RECORDER_H
#define EMHEAP_RECORDING_RECORDER_H

#include "model/origin.h"
#include "model/profile.h"
#include "recording/fields.h"
#include "recording/records.h"

// For the header's `known_metrics`.
enum { EMHEAP_ALL_METRICS = (1 << EMHEAP_METRIC_COUNT) - 1 };

// The caller sets the first four fields, and leaves the rest 0.
typedef struct {
  emheap_profile *profile;
  emheap_writer *writer;
  bool (*has_room)(uint64_t size); // asked before each record; may be NULL
  // As of the last snapshot. May be NULL, if no snapshot has a breakdown.
  emheap_memory_breakdown *breakdown;

  // How much of each of the profile's tables is in the recording.
  uint32_t node_count;
  uint32_t stack_count;
  uint32_t heap_count;
  uint32_t growth_count;
  uint32_t gauge_count;
  uint64_t realloc_held_bytes;
} emheap_recorder;

// What a snapshot needs besides the profile.
typedef struct {
  emheap_record_kind kind; // a mark, or automatic
  emheap_snapshot_fields fields;
  // For each heap, NULL or the counts since the last snapshot. They are cleared once written.
  emheap_size_histogram *sizes[EMHEAP_MAX_HEAPS];
  // May be NULL, and then the snapshot has no heap effects or gauge changes either.
  const emheap_memory_breakdown *breakdown;
  // Gauges are the figures from outside malloc. They count from 1, and there are never fewer than
  // at the snapshot before.
  uint32_t gauge_count;
  emheap_string (*gauge_name)(uint32_t gauge);
  int64_t (*gauge_change)(uint32_t gauge);
  // Writes the heap graph; may be NULL. The recorder must have room for all of it.
  void (*put_graph)(emheap_writer *writer);
} emheap_new_snapshot;

// Begins the recording. The header's `sample_interval` is taken from the profile.
void emheap_record_header(emheap_recorder *recorder, emheap_header_fields header);

// Adds the session, the build id and the two flags, just after the header.
void emheap_record_origin(emheap_recorder *recorder, const emheap_origin *origin);

// Sets the labels of the snapshots that follow. False when there was no room.
bool emheap_record_labels(emheap_recorder *recorder, emheap_string labels);

// Renames the function that stands for a thread. The recording need not have it yet. False when
// there was no room.
bool emheap_record_thread_name(emheap_recorder *recorder, uint32_t function, emheap_string name);

// False when there was no room. The recording is then still sound, and the next snapshot has this
// one's changes.
bool emheap_record_snapshot(emheap_recorder *recorder, const emheap_new_snapshot *snapshot);

#endif
