// Picks, from the many files that sessions have sent, those that a merge adds up. A session counts
// once at each of two moments, however often it has uploaded. With five uploads a minute apart:
//
//     minute       1     2     3     4     5
//     live         10    30    40    50    60     30 halfway, and 60 at the last
//     allocated    10    25    15    15    15     35 halfway, and 80 at the last
//
// Each of these uploads counts what was allocated since the one before, so those figures are
// summed. A recording or an export counts from the start, and stands for all that came before it.
#ifndef EMHEAP_ANALYZE_SESSIONS_H
#define EMHEAP_ANALYZE_SESSIONS_H

#include "analyze/replay.h"

// Growth is taken between the two, which leaves out the caches that fill at a session's start.
typedef enum { EMHEAP_HALFWAY, EMHEAP_LAST, EMHEAP_MOMENTS } emheap_moment;

// What is kept of one file until all have been seen.
typedef struct {
  uint64_t session; // 0 for a file that is a session by itself
  uint64_t microseconds;
  uint64_t live_bytes, total_blocks; // tell a copy from another upload with the same time
  uint32_t snapshot_count;
  uint32_t input; // the caller's number for the file
  bool is_change, is_trimmed;
  uint8_t metrics[EMHEAP_MOMENTS]; // a bit for each of the file's that counts at that moment
} emheap_session_file;

emheap_session_file emheap_describe_session_file(const emheap_recording *recording, uint32_t input);

// Sorts the files by session and time, and sets their `metrics`.
void emheap_choose_session_files(emheap_session_file *files, uint32_t count);

// Whether the file shows its session at that moment. Of each session, exactly one does.
static inline bool emheap_shows_moment(const emheap_session_file *file, emheap_moment moment) {
  return file->metrics[moment] & (1U << EMHEAP_LIVE_BYTES);
}

// The snapshot that the file's `metrics` at that moment are read from.
uint32_t emheap_snapshot_for(const emheap_session_file *file, const emheap_recording *recording,
                             emheap_moment moment);

#endif
