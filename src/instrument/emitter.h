// Emits the instruction sequences that the rewriter inserts. model/shadow_stack.h explains the
// slot, the top, the limit and the expected callee; code_section.c decides where each goes.
#ifndef EMHEAP_INSTRUMENT_EMITTER_H
#define EMHEAP_INSTRUMENT_EMITTER_H

#include "instrument/branch_hints.h"
#include "instrument/stack_checks.h"
#include "instrument/stamp_plan.h"

typedef struct {
  const emheap_stamp_plan *plan;
  emheap_buffer *out;
  uint32_t first_local; // the index of the first local that the rewriter adds to this function
  emheap_branch_hints *hints; // for code with checks. `out` must then hold one body alone.
} emheap_emitter;

enum { EMHEAP_ADDED_GLOBALS = 5 };

// Emits the added globals, as entries for the end of the global section.
void emheap_emit_globals(const emheap_emitter *emitter);

// How many locals a stamped function needs.
uint32_t emheap_added_locals(const emheap_function_plan *function);

// Emits a function's `old` declarations of locals, followed by `count` added ones.
void emheap_emit_locals(const emheap_emitter *emitter, emheap_reader old, uint32_t count);

// If the function is stamped, takes a slot for it. With an `only_frame` other than 0, also stamps
// the slot once and for all, and points the top at the slot so that no callee can take it. The
// prologue need not come first in the function, only before each call that can allocate.
void emheap_emit_prologue(const emheap_emitter *emitter, uint32_t function, uint32_t only_frame);

// Stores a frame's number in the function's slot.
void emheap_emit_stamp(const emheap_emitter *emitter, uint32_t frame);

// Prepares a call that can allocate: sets the expected callee if the callee may check it, and
// points the top at the caller's slot unless `top_is_slot` says that it is there already.
void emheap_emit_before_call(const emheap_emitter *emitter, const emheap_function_plan *caller,
                             const emheap_call *call, bool top_is_slot);

// Puts the top back to where it was when the function was called.
void emheap_emit_restore_top(const emheap_emitter *emitter, const emheap_function_plan *function);

// Emits what replaces a call to `target`, a vertex: an access to a global for an import that stands
// for one, or a call to the thunk of an invoke_… import. Returns false if the call is to stay.
bool emheap_emit_call_replacement(const emheap_emitter *emitter, uint32_t target);

// Emits what goes just before a function moves the C stack pointer.
void emheap_emit_stack_check(const emheap_emitter *emitter, const emheap_stack_move *move);

// Emits the whole body of a function's thunk.
void emheap_emit_thunk(const emheap_stamp_plan *plan, emheap_buffer *out, uint32_t function);

// Emits the whole body of emheap_read_site_table, padded to `size` bytes if it is shorter.
void emheap_emit_site_table_reader(const emheap_stamp_plan *plan, emheap_buffer *out, size_t size);

#endif
