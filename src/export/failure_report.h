// What the bridge is told about a failed allocation or an overflow of the C stack, as JSON.
//
// Each stack comes twice, innermost frame first. "stack" is for listeners. "outline" is for the
// console, and has only the outermost of each run of the C++ library's frames, so that however long
// the run is, the app's own frame comes early.
#ifndef EMHEAP_EXPORT_FAILURE_REPORT_H
#define EMHEAP_EXPORT_FAILURE_REPORT_H

#include "base/writer.h"
#include "model/snapshot.h"

typedef struct {
  uint64_t requested_bytes;
  uint64_t free_bytes;
  uint64_t largest_free_block;
  uint64_t memory_bytes;
  uint32_t node;
  bool is_repeat; // This failure has been reported before.
} emheap_failure_facts;

void emheap_put_failure_report(emheap_writer *writer, emheap_snapshot *snapshot,
                               const emheap_failure_facts *facts);

typedef struct {
  uint64_t stack_bytes;
  uint64_t needed_bytes; // with the frame that does not fit
  uint32_t node;
  bool is_main;    // and otherwise the stack is a thread's or a fiber's
  bool overwrites; // There is memory in use at lower addresses than the stack.
} emheap_overflow_facts;

// This one has only an outline.
void emheap_put_overflow_report(emheap_writer *writer, const emheap_profile *profile,
                                const emheap_overflow_facts *facts);

#endif
