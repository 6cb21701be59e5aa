// The findings of a verdict's checks. They explain a failure, and never cause one.
#ifndef EMHEAP_ANALYZE_CHECK_FINDINGS_H
#define EMHEAP_ANALYZE_CHECK_FINDINGS_H

#include "analyze/findings.h"
#include "analyze/verdict.h"

// The input of findings.h for one of the verdict's checks, without a graph. It has no stacks if the
// check has passed, or is not about leaks. The caller frees its `classes`.
emheap_leaks emheap_leaks_of_check(const emheap_rules *rules, const emheap_verdict *verdict,
                                   const emheap_check *check);

// A check of embind objects has the stacks of the growth check, but only its own classes' findings.
bool emheap_is_finding_of(const emheap_leak_finding *finding, const emheap_check *check,
                          const emheap_recording *recording);

// A suppression of the line that makes an object also suppresses the object. Moves such objects
// from `per_cycle` to `suppressed` in a list of emheap_growing_gauge.
void emheap_suppress_objects(const emheap_rules *rules, const emheap_cycles *cycles,
                             emheap_buffer *growing);

#endif
