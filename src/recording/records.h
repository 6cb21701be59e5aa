// Writes the parts of a recording. recording/format.h has the format.
#ifndef EMHEAP_RECORDING_RECORDS_H
#define EMHEAP_RECORDING_RECORDS_H

#include "base/writer.h"
#include "recording/format.h"

// It runs twice, first to be measured, and must put the same bytes both times.
typedef void (*emheap_content)(emheap_writer *writer, const void *context);

// `has_room` may be NULL. If it refuses the record's size, nothing is written.
bool emheap_put_record(emheap_writer *writer, emheap_record_kind kind, emheap_content content,
                       const void *context, bool (*has_room)(uint64_t size));

void emheap_put_end(emheap_writer *writer);
void emheap_put_word(emheap_writer *writer, uint32_t word);

// Copies `size` bytes of `source`, starting at `at`.
void emheap_put_range(emheap_writer *writer, const emheap_source *source, uint64_t at,
                      uint64_t size);

// A moment is its time, then its label as a string, and then this.
void emheap_put_moment_figures(emheap_writer *writer, const emheap_moment *moment);

// `last_key` starts at 0. A list ends with a 0.
void emheap_put_cell(emheap_writer *writer, uint64_t *last_key, emheap_cell cell);

// `source` holds two snapshot records. Writes one that stands for both, with the later's label.
void emheap_merge_snapshots(emheap_writer *writer, const emheap_source *source);

#endif
