// Opens a recording: checks all of it, builds the profile's frames, call tree and stacks, and makes
// an index of the snapshots. Their changes stay in the file's bytes, where analyze/replay.h reads
// them. Apps do not link this.
#ifndef EMHEAP_RECORDING_READER_H
#define EMHEAP_RECORDING_READER_H

#include "model/loaded_profile.h"
#include "model/origin.h"
#include "recording/fields.h"
#include "recording/lists.h"
#include "recording/records.h"

// One snapshot in the index.
typedef struct {
  bool is_mark;
  uint32_t interval; // how many marks come before it
  emheap_snapshot_fields fields;
  emheap_text labels;
  emheap_record lists[EMHEAP_LISTS];
  size_t graph_at; // in `graphs`
  size_t graph_size;
  emheap_record deaths;                 // empty if there were none
  emheap_moving_realloc moving_realloc; // the one with the most held bytes up to this snapshot
  uint32_t bad_free_count;              // how many of `bad_frees` come before this snapshot
} emheap_snapshot_entry;

// It points into itself, so it must not be moved or copied.
typedef struct {
  emheap_loaded_profile model;
  emheap_buffer bytes;
  emheap_source source; // `bytes`, up to the end of the last whole snapshot or gauge
  uint32_t version;
  emheap_header_fields header;
  emheap_origin_fields origin;
  emheap_merged_fields merged; // all 0 unless the file is the result of a merge
  bool is_per_session;     // analyze/replay.h gives the mean of the sessions, and not their sum.
  bool cut_off;            // The file has no end record.
  bool was_resolved;       // import/open_file.h has replaced raw names in `bytes`.
  emheap_buffer snapshots; // emheap_snapshot_entry
  emheap_buffer growths;   // emheap_memory_growth
  emheap_buffer bad_frees; // emheap_bad_free, one for each record, so the same stacks may recur
  emheap_buffer gauges;    // emheap_text: their names
  emheap_buffer graphs;    // the bytes of all heap graphs, end to end
} emheap_recording;

// Takes over `bytes`, which have the signature. Returns NULL, or what is wrong with them. The
// caller frees the recording either way.
const char *emheap_recording_open(emheap_recording *recording, emheap_buffer bytes);
void emheap_recording_free(emheap_recording *recording);

static inline uint32_t emheap_snapshot_count(const emheap_recording *recording) {
  return EMHEAP_COUNT(emheap_snapshot_entry, recording->snapshots);
}

// How many sessions the metrics are the sum of.
static inline uint64_t emheap_sessions_in(const emheap_recording *recording) {
  return recording->merged.sessions && !recording->merged.is_growth ? recording->merged.sessions
                                                                    : 1;
}

// 0 if the metrics are exact. The profile's own says only whether they are in fixed point.
static inline uint64_t emheap_sample_interval_of(const emheap_recording *recording) {
  return recording->merged.sessions ? recording->merged.sample_interval
                                    : recording->header.sample_interval;
}

// Snapshots are numbered from 1.
static inline const emheap_snapshot_entry *emheap_snapshot_at(const emheap_recording *recording,
                                                              uint32_t number) {
  return &EMHEAP_ITEMS(emheap_snapshot_entry, recording->snapshots)[number - 1];
}

// The bytes of a text that was read from this recording.
static inline emheap_string emheap_recorded_text(const emheap_recording *recording,
                                                 emheap_text text) {
  return (emheap_string){(const char *)recording->bytes.bytes + text.offset, text.size};
}

// A cursor over a record's content, or over one of a snapshot's lists.
static inline emheap_cursor emheap_cursor_in(const emheap_recording *recording,
                                             emheap_record record) {
  return emheap_cursor_over(&recording->source, record.at, record.end);
}

// Where the snapshot with this number comes from.
emheap_origin emheap_origin_at(const emheap_recording *recording, uint32_t number);

// A source for all of a buffer. Its `context` is the bytes, as is that of a heap graph's source.
emheap_source emheap_source_of(const emheap_buffer *buffer);

// The heap graph of the snapshot with this number. Empty if it has none.
emheap_source emheap_graph_at(const emheap_recording *recording, uint32_t number);

#endif
