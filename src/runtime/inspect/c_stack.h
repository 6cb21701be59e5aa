// The high-water marks of the app's C stacks, and the report when one overflows.
//
// Wasm does not check the C stack's limit. An overflow writes over whatever lies at lower
// addresses, and shows later if at all, when its call stack is gone. So the rewriter adds a check
// to each function that takes a frame (instrument/stack_checks.h), which calls emheap_stack_lowered
// before the stack gets deeper than it has been.
#ifndef EMHEAP_RUNTIME_INSPECT_C_STACK_H
#define EMHEAP_RUNTIME_INSPECT_C_STACK_H

#include <stdatomic.h>

#include "emheap.h"
#include "export/failure_report.h"

typedef struct {
  uintptr_t main_bytes;
  // Of the stacks of threads and fibers, the one that has had the largest share in use: its size in
  // the upper 32 bits, and the bytes used in the lower.
  _Atomic uint64_t fullest_other;
} emheap_stack_peaks;

extern emheap_stack_peaks emheap_c_stack_peaks;

// Fills the counters of the C stacks, and that of the static data beside them.
void emheap_read_stack_stats(emheap_stats *stats);

// Call with no lock held, before anything has been written beyond the stack's limit. Captures the
// call stack, and tells the bridge. Only an instance's first overflow is reported.
void emheap_report_overflow(uintptr_t size, uintptr_t needed, bool is_main);

// What emheap_report_overflow has found.
const emheap_overflow_facts *emheap_read_overflow(void);

#endif
