// callers=auto for an attached module, and so its unwind/auto_callers.h: decides which entries get
// their JS callers captured.
//
// The JS caller is all that a package's user wants to know, so this is more generous than the
// policy of unwind/capture_policy.h alone. A short script has all of its entries captured. So has a
// context that is *piling up*: it keeps holding more blocks than it ever has. And so has one
// that has *grown* between the last two marks, since its leak may be too rare to pile up.
#ifndef EMHEAP_RUNTIME_ATTACHED_CONTEXT_CALLERS_H
#define EMHEAP_RUNTIME_ATTACHED_CONTEXT_CALLERS_H

#include "model/stack_stats.h"

// The blocks of one context, under any callers. They are looked at in windows of a few allocations.
typedef struct {
  uint64_t context;
  uint32_t live;
  uint32_t highest;        // of `live`
  uint32_t highest_before; // this window
  uint32_t marks;          // that had been taken at its latest allocation
  uint32_t live_at_mark;   // the last of those
  uint16_t allocations;    // in this window
  bool is_piling_up;
  bool has_grown;
} emheap_context_blocks;

// Never NULL. A context that is new, or has been forgotten, counts as piling up.
emheap_context_blocks *emheap_blocks_of_context(uint64_t context);

void emheap_context_gained_block(emheap_context_blocks *blocks, const emheap_stack_stats *stack);

// Call when one of the stack's blocks is freed.
void emheap_context_lost_block(const emheap_stack_stats *stack);

// A block may be counted under emheap_node_without_callers if the first of these says so, and then
// the second does not object to its stack there.
bool emheap_may_skip_callers(const emheap_context_blocks *blocks);
bool emheap_wants_callers(const emheap_stack_stats *stack);

uint32_t emheap_node_without_callers(void);

// Reports a capture of an entry's callers, which began at this time and has just ended.
void emheap_pay_for_callers(double began);

#endif
