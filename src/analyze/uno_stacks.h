// Matches the stacks of a file from Uno's profiler with emheap's, which say more. Uno's have only
// the innermost few frames, lack the functions that were inlined, and end each name at its first
// space. So a stack is compared by its *outline*: the first word of each wasm function's name, leaf
// first, without the allocation functions.
//
//     Uno's outline            emheap's stack                  match
//     load(int, ← main         load(int, char) ← main          exact
//     walk ← walk ← (omitted)  walk ← walk ← walk ← main       exact, as far as Uno's goes
//     main                     make_table ← main               loose: make_table may have been
//     inlined
//
// A loose match is a guess, so it is made only if the exact matches of that outline hold fewer
// bytes than Uno saw there. Otherwise a new stack would be blamed on its caller.
#ifndef EMHEAP_ANALYZE_UNO_STACKS_H
#define EMHEAP_ANALYZE_UNO_STACKS_H

#include "analyze/replay.h"

// One file of the two. Both arrays are by stack id.
typedef struct {
  const emheap_recording *recording;
  const emheap_metrics *by_stack;
  uint32_t *group_of; // as analyze/groups.h gives it
} emheap_grouped_stacks;

// Puts Uno's stacks that have one outline into one group, and moves each of the other stacks into
// the group that it matches, if there is one.
//
// Returns an array that the caller frees. It says for each of the other stacks whether its group
// now has several of them that differ in their wasm functions, so that only Uno's stack is true of
// the whole group.
bool *emheap_match_uno_stacks(emheap_grouped_stacks uno, emheap_grouped_stacks other);

#endif
