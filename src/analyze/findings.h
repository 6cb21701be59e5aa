// Folds the stacks that leak into *findings*: one for each leak, at the line that the user must
// look at. docs/findings.md gives users the rules. There are four steps:
//
// 1. leak_parts.h  puts the stacks of one `new`, factory or embind call together, as a *part*.
// 2. blame.h       moves each part from a helper up to the caller that is at fault.
// 3. owners.h      gives a part to another one whose object holds it.
// 4. The parts that have ended at the same line, with the same class, are a finding.
//
// Each step takes time in proportion to the call tree, or to the frames of the leaking stacks.
#ifndef EMHEAP_ANALYZE_FINDINGS_H
#define EMHEAP_ANALYZE_FINDINGS_H

#include "analyze/leak_parts.h"

typedef struct {
  uint32_t frame;           // the line to look at
  uint32_t via;             // the line beneath it that allocates, if that is the user's too; or 0
  emheap_string class_name; // of the embind objects that were never deleted; may be empty
  double objects;           // of that class
  double metrics[EMHEAP_METRIC_COUNT]; // the sums of its stacks'
  double score;
  emheap_buffer stacks; // emheap_ranked_stack, in the order of the ranking
  emheap_buffer lines;  // uint32_t: frames, first `frame`. Each of the stacks has one of them.
} emheap_leak_finding;

// The stacks that have gained in a ranking of the change from `base` to `view`, without a graph.
// Between two files they are those of line_gains.h, by `metric`. There are none if only one file is
// from Uno's profiler, because its stacks stand for several.
emheap_leaks emheap_leaks_between(const emheap_view *base, const emheap_view *view,
                                  const emheap_ranking *ranking, emheap_metric metric);
void emheap_leaks_free(emheap_leaks *leaks);

// A list of emheap_leak_finding, largest first.
emheap_buffer emheap_find_findings(const emheap_leaks *leaks);
void emheap_findings_free(emheap_buffer *findings);

#endif
