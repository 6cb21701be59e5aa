// The shadow stack: how an allocation learns its call stack without asking the JS engine, which is
// slow. Wasm cannot read its own call stack, so the rewriter (src/instrument) adds code that keeps
// a copy in linear memory, and the hooks (src/runtime) read that copy. This file is the contract
// between the two.
//
// SLOTS AND STAMPS
//
// The shadow stack is an array of slots, which grows toward higher addresses. Each running function
// that can reach an allocation owns one slot, and *stamps* it with a frame id from the site table:
// "I am this function, making this call". Here JS has called main, main has called load, and load
// has called calloc, whose hook wants the stack:
//
//     slot   frame    node_plus_one
//     0      0        1 + the root      the base, where the top rests while no wasm runs
//     1      0        1 + node 1        an entry slot; node 1 is the stack of the JS callers
//     2      main     1 + node 2        filled in by an earlier allocation
//     3      load     0
//     4      calloc   0                 ← top
//
// `node_plus_one` remembers the call tree's node for the whole stack from the base to that slot. 0
// means "not known yet", which is why the node is stored plus one: the root is node 0. The hook
// reads from the top to the first slot that has its node, here slot 2, and no further. So its cost
// follows the number of frames that have changed since earlier allocations, and not the stack's
// depth.
//
// A stamp is one 64-bit store, which sets the frame and clears `node_plus_one` together. So a slot
// never keeps a node that was found for another frame or another caller.
//
// The hook first hashes the slots that it reads, and looks the hash up in the thread's *stack
// cache* (runtime/unwind/stack_cache.h). Only after a miss does it take the global lock, extend the
// call tree by those frames, and give each of the slots its node.
//
// WHAT STAMPED CODE DOES
//
// The rewriter adds three wasm globals: the top, the limit and the expected callee. Every thread
// has its own instance of the module, so it has its own globals and its own shadow stack.
//
//     slot = top + 1;                    the prologue; `slot` is a local
//     ...
//     *slot = {frame, 0};  top = slot;   before each call that can reach an allocation
//     callee();
//
// Nothing is undone after a call, because the next call sets the top afresh from the local. That is
// also why longjmp and exceptions need no care while they stay inside wasm.
//
// instrument/code.c leaves out steps that would change nothing. A function whose calls all have one
// frame stamps once, in its prologue. A function with only one such call, which cannot repeat, puts
// off its prologue until that call. malloc is one of those: its only such call is to its slow path,
// so on a hit in the stack cache it never takes a slot.
//
// ENTRIES FROM JAVASCRIPT
//
// JS frames have no slots. Each call from JS into stamped code calls emheap_shadow_enter, which
// pushes an *entry slot* that stands for all of the callers. Its `node_plus_one` is never 0, so no
// hook reads past it. It starts as EMHEAP_CALLERS_PENDING, unless the callers are known already,
// and the first allocation that needs them asks the JS engine. An entry that allocates nothing
// never asks.
//
// JS can get in by two routes:
//
// - An export. The rewriter points the export at a thunk, which calls emheap_shadow_enter and then
//   the function. Calls from wasm go to the function directly.
// - A function pointer. A function in the wasm table may be called by wasm or by JS, and must find
//   out which. So a wasm caller first sets the *expected callee* to the table index that it is
//   about to call. The function's prologue compares that with its own index, calls
//   emheap_shadow_enter if they differ, and then clears the global. A callee that is not stamped
//   leaves the global set, which does no harm, because that index is not any stamped function's.
//
// On both routes the top is put back on return. So an entry that finds the top higher than the base
// is either nested in a call from wasm to JS, or follows an exception that unwound into JS and left
// stale slots. Only the JS engine knows which. That is why the slots lower than an entry slot never
// go into a stack: the engine supplies the outer wasm frames along with the JS ones.
//
// OVERFLOW
//
// Checking the limit in every prologue would be slow. The rewriter puts a check in every function
// in the table, somewhere on every cycle of direct calls, and often enough elsewhere that at most
// EMHEAP_UNCHECKED_FRAMES frames in a row go without. A check that finds the top at or past the
// limit takes the slot just past the limit, so deep recursion reuses the same few spare slots.
// Those hold nothing useful, so an allocation with the top past the limit asks the JS engine for
// its stack. The slots up to the limit stay intact, and serve again once the recursion has
// returned.
#ifndef EMHEAP_MODEL_SHADOW_STACK_H
#define EMHEAP_MODEL_SHADOW_STACK_H

#include <stdint.h>

// Stamped code and the stack cache treat a slot as one little-endian 64-bit word.
typedef struct {
  _Alignas(8) uint32_t frame; // 0 in the base and in entry slots
  uint32_t node_plus_one;     // 1 + the node for the stack up to this slot; 0 until that is known
} emheap_slot;

// Why emheap_shadow_enter is called. A prologue passes the result of its comparison with the
// expected callee, so the first two must be 0 and 1.
typedef enum {
  EMHEAP_ENTRY_PAST_LIMIT, // No entry: wasm called a function in the table, with the top too high.
  EMHEAP_ENTRY_BY_POINTER, // JS called a function in the table.
  EMHEAP_ENTRY_BY_THUNK    // JS called an export.
} emheap_entry_kind;

enum {
  EMHEAP_UNCHECKED_FRAMES = 48,
  EMHEAP_SLACK_SLOTS = EMHEAP_UNCHECKED_FRAMES + 16, // the spare slots past the limit
};

#endif
