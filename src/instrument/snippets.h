// The pieces of code that the rewriter inserts. model/shadow_stack.h says what they are for.
#ifndef EMHEAP_INSTRUMENT_SNIPPETS_H
#define EMHEAP_INSTRUMENT_SNIPPETS_H

#include "instrument/plan.h"

typedef struct {
  const emheap_plan *plan;
  emheap_buffer *out;
  uint32_t first_local; // of those that the rewriter adds to this function
} emheap_emitter;

enum { EMHEAP_ADDED_GLOBALS = 3, EMHEAP_ADDED_LOCALS = 3 };

void emheap_emit_globals(const emheap_emitter *emitter);

// Writes a function's `old` declarations, with the added ones.
void emheap_emit_locals(const emheap_emitter *emitter, emheap_reader old);

// Takes a slot, if the function is stamped. With `only_frame` it also stamps the slot for good, and
// points the top at it so that nothing else can take it between calls. It need not come first in
// the function, only before each call that can allocate.
void emheap_emit_prologue(const emheap_emitter *emitter, uint32_t function, uint32_t only_frame);
void emheap_emit_stamp(const emheap_emitter *emitter, uint32_t frame);
void emheap_emit_before_call(const emheap_emitter *emitter, const emheap_function_plan *caller,
                             const emheap_call *call, bool top_is_slot);
void emheap_emit_restore(const emheap_emitter *emitter, const emheap_function_plan *function);

// What replaces a call to `function`, if it is a placeholder or an invoker with a thunk.
bool emheap_emit_in_place_of(const emheap_emitter *emitter, uint32_t function);

// Whole bodies.
void emheap_emit_thunk(const emheap_plan *plan, emheap_buffer *out, uint32_t function);
void emheap_emit_table_reader(const emheap_plan *plan, emheap_buffer *out, size_t size);

#endif
