// Decides when a capture is worth its time, under callers=auto. It knows nothing of stamps, threads
// or JavaScript: the caller reads the clock, makes the captures, and holds the global lock.
//
// Captures are paid for with *credit*, which the app earns as time passes. While there is credit,
// everything is captured. When it runs out the policy *backs off*, until the credit is back at a
// level that is chosen at random, so that the captures cannot keep step with a loop of the app's.
//
// Meanwhile the caller counts each block under an *uncaptured stack*, which has whatever frames
// cost nothing to know. It shows the policy each such stack now and then, and is told to capture:
//
// - the stack's first blocks, so that a rare call keeps its callers beside a hot loop;
// - a *run* of consecutive blocks, when the stack's live blocks have piled up. If 5 have stayed out
//   of the last 5,000, the run has about 1,000, and goes on until one of its blocks has stayed too.
//   The wait between two runs grows fourfold each time, so a leak costs a few however long it
//   lasts.
#ifndef EMHEAP_RUNTIME_UNWIND_CAPTURE_POLICY_H
#define EMHEAP_RUNTIME_UNWIND_CAPTURE_POLICY_H

#include "model/profile.h"

// Times are in milliseconds. All zeros is a policy that has full credit at its first call.
typedef struct {
  bool is_backed_off;
  double time;          // up to which credit has been earned
  double credit;        // negative after runs
  double resume_credit; // at which the back-off ends
  uint64_t random;
  uint32_t mark_count;
  emheap_vector stacks; // what is known of each stack, by its id

  // For emheap_policy_is_costly: the captures' time beyond a large share, and how many took it.
  double excess;
  uint32_t captures_in_excess;
} emheap_capture_policy;

// Pays for a capture. This may begin a back-off.
void emheap_policy_charge(emheap_capture_policy *policy, double began, double ended);

// Earns the credit up to `now`. This may end a back-off.
void emheap_policy_earn(emheap_capture_policy *policy, double now);

// Call at each mark. Growth is judged between marks, so each interval gets some captures.
void emheap_policy_note_mark(emheap_capture_policy *policy);

// Whether to capture a block that would otherwise be counted in the uncaptured `stack`. After a
// false answer the stack's next blocks need no question, but ask again within milliseconds.
bool emheap_policy_wants(emheap_capture_policy *policy, const emheap_profile *profile,
                         const emheap_stack_stats *stack);

// After a true answer, says which stack the block is counted in instead: a *twin* of `uncaptured`.
void emheap_policy_note_twin(emheap_capture_policy *policy, const emheap_profile *profile,
                             const emheap_stack_stats *uncaptured, const emheap_stack_stats *twin);

// Whether captures have been taking a large share of the time, for long enough to notice.
bool emheap_policy_is_costly(const emheap_capture_policy *policy);

#endif
