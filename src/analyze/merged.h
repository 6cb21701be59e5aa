// The result of a merge: the sums over many sessions, and the recording that holds them. That has a
// mark for each emheap_moment, whose time is the sessions' mean. So the time between the marks,
// times the sessions, is how long growth was watched for, and a result can be merged again.
#ifndef EMHEAP_ANALYZE_MERGED_H
#define EMHEAP_ANALYZE_MERGED_H

#include "analyze/stack_sums.h"

// All zeros is empty. The caller sets `fields.is_growth` and `labels`.
typedef struct {
  emheap_stack_sums stacks;
  emheap_merged_fields fields;
  uint32_t lacking_metrics; // a bit for each that some file does not have
  uint64_t start_time;      // the earliest that is known
  emheap_buffer build_id;   // if all the sessions have the same
  emheap_buffer labels;     // that all the sessions have
  struct {
    double microseconds;
    uint64_t untracked_blocks, untracked_bytes;
  } sums[EMHEAP_MOMENTS];
} emheap_merged;

// NULL if the recording can be added.
const char *emheap_why_cannot_merge(const emheap_recording *recording);

void emheap_add_to_merged(emheap_merged *merged, const emheap_recording *recording,
                          const emheap_session_file *file);

// Under `is_growth`, the recording has one mark instead, whose live metrics are what each stack has
// gained an hour. Returns NULL, or why there is no recording. May be called only once.
const char *emheap_write_merged(emheap_merged *merged, emheap_writer *writer);

void emheap_merged_free(emheap_merged *merged);

#endif
