// The shadow stack: the agreement between stamped code (src/stamp) and the hooks (src/track).
//
// Each running function that can reach an allocation owns a slot. JS has called main, main has
// called load, and load is in malloc, which asks for the stack:
//
//     slot    frame     known
//     0       0         root     the base, where the top rests while no wasm runs
//     1       0         node 1   a header: one entry from JS, and its callers
//     2       main      node 2   from an earlier allocation
//     3       load
//     4       malloc             ← top
//
// The hook walks down to slot 2, and no further. So its cost follows the frames that changed since
// the last allocations, not the depth.
//
// The top and the limit are wasm globals, so each thread has its own. A function takes the slot
// above the top as it starts, and keeps its address in a local. It stamps the slot with one 64-bit
// store, which also clears what it knew. Before each call that can allocate, it points the top
// at its slot. Nothing is undone after a call, because the next call sets the top afresh. That is
// also why longjmp and exceptions need no care inside wasm.
//
// instrument/code.c leaves out the steps that would change nothing, and a function with one such
// call takes its slot only there. malloc is one, so it has no slot when its stack is a recent one.
//
// Entries from JS. An export leads to a thunk, which calls emheap_shadow_enter. A function in the
// table may be called by wasm or by JS, so a wasm caller leaves the callee's table index in a third
// global, the ticket. A stamped function calls emheap_shadow_enter unless the ticket is its own,
// and then voids it. Any other callee ignores it: a ticket that is left over fits no stamped
// function.
//
// Both kinds of entry put the top back when they return. So one that finds the top above the base
// is nested in a call from wasm to JS, or follows an exception that unwound into JS. Only the
// engine knows which, so the slots beneath a header are never read: the engine supplies that part
// of the stack.
//
// Depth. A function that can be part of a cycle takes the slot above the limit if the top is past
// it. Up to EMHEAP_UNCHECKED_FRAMES others may pile up on top of that, in the slack.
#ifndef EMHEAP_MODEL_SHADOW_STACK_H
#define EMHEAP_MODEL_SHADOW_STACK_H

#include <stdint.h>

typedef struct {
  _Alignas(8) uint32_t frame;
  uint32_t node_plus_one; // 1 + the node for the stack up to here; 0 until an allocation finds that
} emheap_slot;

// Who calls emheap_shadow_enter. A prologue with the right ticket does so when it is past the
// limit.
typedef enum {
  EMHEAP_ENTRY_PAST_LIMIT,
  EMHEAP_ENTRY_BY_POINTER,
  EMHEAP_ENTRY_BY_THUNK
} emheap_entry_kind;

enum {
  EMHEAP_UNCHECKED_FRAMES = 48,
  EMHEAP_SLACK_SLOTS = EMHEAP_UNCHECKED_FRAMES + 16,
};

#endif
