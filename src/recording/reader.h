// A recording, checked and indexed. The snapshots' changes stay in its bytes.
#ifndef EMHEAP_RECORDING_READER_H
#define EMHEAP_RECORDING_READER_H

#include "model/loaded_profile.h"
#include "recording/format.h"

typedef struct {
  bool is_mark;
  uint32_t interval; // how many marks come before it
  emheap_span label;
  emheap_moment moment;
  emheap_record lists[EMHEAP_LISTS];
  size_t graph_at; // in `graphs`
  size_t graph_size;
  emheap_record deaths; // empty if there were none
} emheap_snapshot_entry;

// It points into itself, so it may not move.
typedef struct {
  emheap_loaded_profile model;
  emheap_buffer bytes;
  emheap_source source; // up to the last whole snapshot
  uint32_t version;
  uint64_t start_time;
  uint32_t known_metrics;
  emheap_span settings;
  bool cut_off;
  emheap_buffer snapshots; // emheap_snapshot_entry
  emheap_buffer growths;   // emheap_memory_growth
  emheap_buffer gauges;    // emheap_span
  emheap_buffer graphs;    // end to end
} emheap_recording;

bool emheap_has_signature(emheap_string bytes);

// Takes over `bytes`. Returns NULL, or what is wrong with them. Free it either way.
const char *emheap_recording_open(emheap_recording *recording, emheap_buffer bytes);
void emheap_recording_free(emheap_recording *recording);

static inline uint32_t emheap_snapshot_count(const emheap_recording *recording) {
  return EMHEAP_COUNT(emheap_snapshot_entry, recording->snapshots);
}

// They are numbered from 1.
static inline const emheap_snapshot_entry *emheap_snapshot_at(const emheap_recording *recording,
                                                              uint32_t number) {
  return &EMHEAP_ITEMS(emheap_snapshot_entry, recording->snapshots)[number - 1];
}

static inline emheap_string emheap_span_string(const emheap_recording *recording,
                                               emheap_span span) {
  return (emheap_string){(const char *)recording->bytes.bytes + span.at, span.size};
}

static inline emheap_cursor emheap_cursor_in(const emheap_recording *recording,
                                             emheap_record record) {
  return emheap_cursor_over(&recording->source, record.at, record.end);
}

// Empty if the snapshot has none.
emheap_source emheap_graph_at(const emheap_recording *recording, uint32_t number);

// One entry of a record of deaths, which begins with one number of its own.
emheap_deaths emheap_next_deaths(emheap_cursor *cursor, const emheap_recording *recording,
                                 uint32_t interval);

#endif
