// Finds where a function moves the C stack pointer, so that the rewriter can add what tells the
// runtime (runtime/inspect/c_stack.h) of a new high-water mark or an overflow. The *threshold* is
// an added global: the lowest pointer that is no news.
//
//     frame = stack_pointer - 48;
//     if (frame < threshold) threshold = emheap_stack_lowered(frame);      added
//     stack_pointer = frame;
//
// The comparison is signed, so that it also holds for a pointer that has wrapped past address 0.
//
// A function that sets the pointer without having read it, as stackRestore does, may be switching
// to the stack of another fiber or thread. It sets the threshold to the highest number, so that the
// next frame asks the runtime for that stack's.
#ifndef EMHEAP_INSTRUMENT_STACK_CHECKS_H
#define EMHEAP_INSTRUMENT_STACK_CHECKS_H

#include "wasm/module.h"

typedef struct {
  const uint8_t *at; // the global.set
  bool is_switch;    // and otherwise it lowers the pointer
  bool is_in_local;  // whether `local` holds the lowered pointer too
  uint32_t local;
} emheap_stack_move;

// Appends the moves in a body's instructions to `moves`, in order. Those that raise the pointer are
// left out, and so is any that cannot be told to lower it. `stack_pointer` is the global's index.
void emheap_find_stack_moves(emheap_reader code, uint32_t stack_pointer, emheap_buffer *moves);

#endif
