// callers=auto for stamped code: applies capture_policy.h to the main thread's outermost entries.
//
// During a back-off such an entry starts with "(JS callers not captured)" as its callers, so that
// malloc's fast path serves it as under callers=none. The slow path asks the policy about each
// uncaptured stack that it sees, and can still capture the entry's callers then. So that it keeps
// seeing them, these stacks stay in the stack cache for a few milliseconds only.
#ifndef EMHEAP_RUNTIME_UNWIND_AUTO_CALLERS_H
#define EMHEAP_RUNTIME_UNWIND_AUTO_CALLERS_H

#include "runtime/host/imports.h"
#include "runtime/threads/thread.h"

// The caller of these two holds the global lock.

// Reports a capture of an outermost entry's callers, which began at this time and has just ended.
void emheap_pay_for_capture(emheap_thread *thread, double began);

void emheap_callers_note_mark(void);

// The caller of the rest holds no lock.

void emheap_set_callers(emheap_callers callers);

// For the periodic checks, which this makes more frequent during a back-off.
void emheap_review_callers(emheap_thread *thread);

// Whether the running entry is the outermost, and has no callers because of a back-off or sampling.
bool emheap_entry_is_uncaptured(const emheap_thread *thread);

// If so, and the policy wants `stack` captured, this captures the entry's callers after all, and
// returns true: the current stack is then another. With a NULL stack, the policy is not asked.
bool emheap_capture_late(emheap_thread *thread, const emheap_stack_stats *stack);

// Call with the stack that was passed to emheap_capture_late and the current one, which it returns.
emheap_stack_stats *emheap_note_twin(const emheap_stack_stats *uncaptured,
                                     emheap_stack_stats *twin);

// Call after putting an uncaptured stack into the stack cache.
void emheap_expire_soon(emheap_cached_stack *entry);

#endif
