// Adds up the stacks of many recordings, which need not stay open. Two stacks are one if their
// frames have the same names, files and lines, so the memory follows the distinct stacks.
#ifndef EMHEAP_ANALYZE_STACK_SUMS_H
#define EMHEAP_ANALYZE_STACK_SUMS_H

#include "analyze/sessions.h"
#include "base/interner.h"

typedef struct {
  double metrics[EMHEAP_MOMENTS][EMHEAP_METRIC_COUNT];
} emheap_stack_sum;

// All zeros is empty.
typedef struct {
  emheap_interner frames; // their descriptions. A function's comes before those of its lines.
  emheap_interner nodes;  // the parent, or 0, and an id from `frames`
  emheap_interner stacks; // a node, and the frame with a custom heap's name or 0
  emheap_buffer sums;     // emheap_stack_sum, by the id in `stacks` − 1
} emheap_stack_sums;

// Adds the metrics of `recording` that `file` has chosen.
void emheap_add_to_sums(emheap_stack_sums *sums, const emheap_recording *recording,
                        const emheap_session_file *file);

// Gives an empty profile the stacks, under the same ids and with no metrics.
void emheap_load_summed_stacks(const emheap_stack_sums *sums, emheap_loaded_profile *model);

void emheap_stack_sums_free(emheap_stack_sums *sums);

#endif
