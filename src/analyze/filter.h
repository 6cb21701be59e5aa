// Which of a recording's stacks a question is about.
#ifndef EMHEAP_ANALYZE_FILTER_H
#define EMHEAP_ANALYZE_FILTER_H

#include "analyze/replay.h"

// Values of a filter's `heap`. Of two files that are compared, one may lack the heap asked for.
#define EMHEAP_ALL_HEAPS UINT32_MAX
#define EMHEAP_NO_HEAP (UINT32_MAX - 1)

// What a filter says about one frame. JavaScript matches the user's patterns, and sends the result.
enum {
  EMHEAP_FOCUS = 1,      // The frame matches --focus.
  EMHEAP_THREAD = 2,     // The frame is the root of the thread that --thread names.
  EMHEAP_IGNORE = 4,     // The frame matches --ignore.
  EMHEAP_SUPPRESSED = 8, // The frame matches a suppression.
  EMHEAP_LIBRARY = 16,   // The frame is not the user's code. This selects nothing.
};

// Selects each stack of `heap` that has a frame for each flag in `required`, and no frame with
// EMHEAP_IGNORE or EMHEAP_SUPPRESSED.
typedef struct {
  const emheap_recording *recording;
  uint32_t heap;
  uint8_t required;
  bool keeps_suppressed;  // for finding out how much the suppressions hide
  bool skips_emscriptens; // Leaves out the stacks of emscripten_buffers.h.
  uint8_t *frame_flags;   // by frame
} emheap_filter;

// The selected stacks, as they are at one snapshot. Snapshot 0 is the start.
typedef struct {
  emheap_filter filter;
  uint32_t snapshot;
  bool is_from_uno; // The file is from Uno's profiler, whose stacks say less than emheap's.
} emheap_view;

// By node: the flags of its frame and of all its callers' frames. The caller frees the array.
uint8_t *emheap_flags_of_nodes(const emheap_filter *filter);

// Whether the filter selects what has these flags, whatever its heap.
static inline bool emheap_selects_flags(const emheap_filter *filter, uint8_t flags) {
  int excluded = EMHEAP_IGNORE | (filter->keeps_suppressed ? 0 : EMHEAP_SUPPRESSED);
  return (flags & (filter->required | excluded)) == filter->required;
}

// By stack id: whether the filter selects the stack. The caller frees the array.
bool *emheap_selected_stacks(const emheap_filter *filter);

// Whether any frame matches a suppression.
bool emheap_has_suppressions(const emheap_filter *filter);

#endif
