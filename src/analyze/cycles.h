// Which of a recording's snapshots growth is judged between.
//
// Those are the marks that end the cycles of the last series, apart from the warm-up. A long
// recording that has no cycles is cut into equal spans of time instead, by its automatic snapshots.
#ifndef EMHEAP_ANALYZE_CYCLES_H
#define EMHEAP_ANALYZE_CYCLES_H

#include "analyze/replay.h"

enum {
  EMHEAP_DEFAULT_WARMUP = 1,
  EMHEAP_FEWEST_CYCLES = 2, // that can be judged, after the warm-up
};

// The marks that have a meaning to the analysis. Recordings hold these labels, so none may change.
typedef enum {
  EMHEAP_LABEL_CYCLE,             // ends one repetition of the app's work
  EMHEAP_LABEL_CYCLES_START,      // begins a new series, so that earlier cycles are not judged
  EMHEAP_LABEL_OUT_OF_MEMORY,     // An allocation has failed.
  EMHEAP_LABEL_STACK_OVERFLOW,    // A C stack has overflowed.
  EMHEAP_LABEL_BEFORE_COLLECTION, // A forced garbage collection comes between it and the next mark.
  EMHEAP_LABEL_RECORDING_START,   // The blocks from before this mark are unknown.
  EMHEAP_LABELS
} emheap_label;

static const char *const EMHEAP_LABEL_NAMES[EMHEAP_LABELS] = {
    [EMHEAP_LABEL_CYCLE] = "cycle",
    [EMHEAP_LABEL_CYCLES_START] = "cycles-start",
    [EMHEAP_LABEL_OUT_OF_MEMORY] = "out-of-memory",
    [EMHEAP_LABEL_STACK_OVERFLOW] = "stack-overflow",
    [EMHEAP_LABEL_BEFORE_COLLECTION] = "before-collection",
    [EMHEAP_LABEL_RECORDING_START] = "recording-start",
};

bool emheap_has_label(const emheap_recording *recording, uint32_t snapshot, emheap_label label);

// The first mark with this label, up to and including snapshot `last`; or 0.
uint32_t emheap_first_labelled(const emheap_recording *recording, uint32_t last,
                               emheap_label label);

typedef struct {
  // Cycle c, counted from 1, runs from snapshot marks[c - 1] to marks[c]. The caller frees the
  // array.
  uint32_t *marks;
  uint32_t count;    // of the cycles to judge; 0 if there are too few
  uint32_t recorded; // how many cycles the series has, with the warm-up
  double seconds;    // 0, unless the cycles are spans of time. Then it is their length together.
} emheap_cycles;

// Turns a figure for one of the cycles into one for a second, if those are spans of time.
static inline double emheap_cycle_scale(const emheap_cycles *cycles) {
  return cycles->seconds > 0 ? cycles->count / cycles->seconds : 1;
}

// Looks at the snapshots up to and including `last`.
emheap_cycles emheap_find_cycles(const emheap_recording *recording, uint32_t last, uint32_t warmup);

#endif
