// The parts of pprof's profile.proto that export/pprof.c writes and import/pprof.c reads.
#ifndef EMHEAP_EXPORT_PPROF_H
#define EMHEAP_EXPORT_PPROF_H

#include "model/stack_stats.h"

// The fields of each message. One that has an id has it as field 1.
enum {
  PROFILE_SAMPLE_TYPE = 1,
  PROFILE_SAMPLE = 2,
  PROFILE_MAPPING = 3,
  PROFILE_LOCATION = 4,
  PROFILE_FUNCTION = 5,
  PROFILE_STRING = 6,
  PROFILE_TIME_NANOS = 9,
  PROFILE_PERIOD_TYPE = 11,
  PROFILE_PERIOD = 12,
  PROFILE_COMMENT = 13,
  PROFILE_DEFAULT_SAMPLE_TYPE = 14,
  PROFILE_FIELDS
};
enum { MESSAGE_ID = 1 };
enum { VALUE_TYPE_NAME = 1 };
enum { SAMPLE_LOCATION_IDS = 1, SAMPLE_VALUES = 2, SAMPLE_LABEL = 3 };
enum { LABEL_KEY = 1, LABEL_TEXT = 2 };
enum {
  MAPPING_FILENAME = 5,
  MAPPING_BUILD_ID = 6,
  MAPPING_HAS_FUNCTIONS = 7,
  MAPPING_HAS_INLINE_FRAMES = 10
};
enum { LOCATION_MAPPING_ID = 2, LOCATION_LINE = 4 };
enum { LINE_FUNCTION_ID = 1, LINE_NUMBER = 2, LINE_COLUMN = 3 };
enum { FUNCTION_NAME = 2, FUNCTION_FILENAME = 4 };

// A custom heap's have its name and a dot in front.
static const struct {
  emheap_metric metric;
  const char *name;
} PPROF_SAMPLE_TYPES[EMHEAP_METRIC_COUNT] = {
    {EMHEAP_TOTAL_BLOCKS, "alloc_objects"}, {EMHEAP_TOTAL_BYTES, "alloc_space"},
    {EMHEAP_LIVE_BLOCKS, "inuse_objects"},  {EMHEAP_LIVE_BYTES, "inuse_space"},
    {EMHEAP_PEAK_BYTES, "peak_space"},      {EMHEAP_TEMPORARY_BLOCKS, "temporary_objects"},
};

#define PPROF_THREAD_LABEL "thread"
#define PPROF_SCRIPT_MAPPING "javascript"

// What the format has no field for is in a comment, which pprof does not show because of its "#".
// It has these numbers, each after a space. Users' files have them, so more may only be appended.
#define PPROF_FACTS_START "#emheap"
enum {
  PPROF_SESSION,
  PPROF_START_TIME,
  PPROF_MICROSECONDS,
  PPROF_IS_CHANGE, // 1 for an upload, and 2 for one that was trimmed
  PPROF_UNTRACKED_BLOCKS,
  PPROF_UNTRACKED_BYTES,
  PPROF_LATE_START,
  PPROF_FACTS
};

#endif
