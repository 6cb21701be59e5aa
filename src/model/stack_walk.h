// Reads a stack as users see it: inlined frames spelled out, hidden frames left out, and the
// allocation function that the app called as the leaf.
//
//     in the call tree   legalstub$main → main (with load inlined) → strdup → malloc
//     as shown           main → load → strdup
#ifndef EMHEAP_MODEL_STACK_WALK_H
#define EMHEAP_MODEL_STACK_WALK_H

#include "model/profile.h"

// A frame's id, with what most callers want to know about it.
typedef struct {
  uint32_t frame;
  uint32_t function;
  uint32_t line;
  emheap_role role;
} emheap_shown_frame;

// A position in a stack. Copy it to look ahead.
typedef struct {
  const emheap_profile *profile;
  uint32_t node;  // the next to read, once `frame` is 0
  uint32_t frame; // the next of a chain of inlined frames
} emheap_stack_walk;

// Starts a walk at the stack's leaf.
emheap_stack_walk emheap_stack_walk_from(const emheap_profile *profile, uint32_t node);

// Reads the next frame toward the root. False when there is none left.
bool emheap_stack_walk_next(emheap_stack_walk *walk, emheap_shown_frame *shown);

typedef void (*emheap_frame_visitor)(void *context, emheap_shown_frame shown);

// Visits the same frames from the root to the leaf. Allocates nothing, and takes little of the C
// stack however deep the call stack is.
void emheap_stack_visit_from_root(const emheap_profile *profile, uint32_t node,
                                  emheap_frame_visitor visit, void *context);

#endif
