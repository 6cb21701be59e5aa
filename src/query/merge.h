// Adds up the files of many sessions, and writes the result as a recording. Only one file is open
// at a time, so each is read twice: once to learn its session and time, and then to be added.
#ifndef EMHEAP_QUERY_MERGE_H
#define EMHEAP_QUERY_MERGE_H

#include "base/bytes.h"
#include "base/writer.h"

// What the user is to be told about one input.
typedef enum {
  EMHEAP_INPUT_DAMAGED,      // It is left out, and the message says why.
  EMHEAP_INPUT_OTHER_LABELS, // It is left out, because it lacks a label that was asked for.
  EMHEAP_INPUT_MERGED,       // It is left out, because it is a merge that the user has not named.
  EMHEAP_INPUT_CUT_OFF,      // It counts up to its last whole snapshot.
  EMHEAP_INPUT_NO_SESSION,   // It does not say which session it is of, and counts as one.
} emheap_input_remark;

// The host's side. Inputs are numbered from 0.
typedef struct {
  // The file's bytes, which the caller frees. Its frames are looked at only if `is_adding`.
  emheap_buffer (*read)(uint32_t input, bool is_adding);
  void (*remark)(uint32_t input, emheap_input_remark remark, const char *message);
} emheap_merge_inputs;

// The request is a JSON object:
//
//     count    how many inputs there are
//     named    how many of the first the user has named. The rest were found in folders.
//     labels   that a file must have, as model/origin.h writes them
//     growth   whether to write each stack's growth an hour, in place of its sums
//
// Returns NULL, or why there is no result.
const char *emheap_merge(emheap_string request, emheap_merge_inputs inputs, emheap_writer *answer);

#endif
