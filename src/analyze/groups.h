// Sorts stacks into groups that count as one. Stacks are matched by the text of their frames, so a
// group can span two recordings.
#ifndef EMHEAP_ANALYZE_GROUPS_H
#define EMHEAP_ANALYZE_GROUPS_H

#include "analyze/filter.h"
#include "base/interner.h"

// What the stacks of one group have in common.
typedef enum {
  EMHEAP_BY_LINE_AND_THREAD, // their functions, their lines and their thread
  EMHEAP_BY_LINE,            // their functions and lines, on any thread
  EMHEAP_BY_WASM_LINE,       // the same, whatever their JavaScript callers
  EMHEAP_BY_FUNCTION,        // their functions alone, because lines move from one build to another
} emheap_grouping;

// Set `grouping`, and leave the rest 0. Groups are numbered from 1 up to `paths.count`. There is
// one for every node of the call tree, so many of them have no stack.
typedef struct {
  emheap_grouping grouping;
  emheap_interner frames;      // the text of a frame, as far as the grouping looks at it
  emheap_interner paths;       // the caller's group, and an id from `frames`
  emheap_interner sites;       // a heap, and an id from `frames`
  emheap_interner unqualified; // the names whose qualifiers do not count; see qualified_names.h
} emheap_groups;

// By frame: an id from `frames`, or 0 for a frame that the grouping leaves out. The caller frees
// the array.
uint32_t *emheap_group_frames(emheap_groups *groups, const emheap_profile *profile);

// By node of the call tree: its group. The caller frees the array.
uint32_t *emheap_group_nodes(emheap_groups *groups, const emheap_profile *profile);

// By stack id: the stack's group, or 0 if the filter does not select the stack. May be called for
// several recordings in turn. The caller frees the array.
uint32_t *emheap_group_stacks(emheap_groups *groups, const emheap_filter *filter);

// By stack id: a number for its heap and its *site*, which is its innermost frame that is the app's
// own. Sites are numbered from 1 up to `sites.count`. The caller frees the array.
uint32_t *emheap_sites_of_stacks(emheap_groups *groups, const emheap_recording *recording);

// By stack id: whether it has the placeholder for JavaScript callers that were not captured. NULL
// if no stack has. The caller frees the array.
bool *emheap_stacks_lacking_callers(const emheap_recording *recording);

void emheap_groups_free(emheap_groups *groups);

#endif
