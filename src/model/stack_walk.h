// Reads a stack as users see it: inlined frames spelled out, the toolchain's wrappers gone, and
// the allocation function that the app called as the leaf.
#ifndef EMHEAP_MODEL_STACK_WALK_H
#define EMHEAP_MODEL_STACK_WALK_H

#include "model/profile.h"

typedef struct {
  uint32_t frame;
  uint32_t function;
  uint32_t line;
  emheap_role role;
} emheap_shown_frame;

typedef struct {
  const emheap_profile *profile;
  uint32_t node;  // the next to read, once `frame` is used up
  uint32_t frame; // the next of a chain of inlined frames
} emheap_stack_walk;

// A walk goes from the leaf to the root.
emheap_stack_walk emheap_stack_walk_from(const emheap_profile *profile, uint32_t node);
bool emheap_stack_walk_next(emheap_stack_walk *walk, emheap_shown_frame *step);

typedef void (*emheap_frame_visitor)(void *context, emheap_shown_frame step);

// Goes from the root to the leaf, in constant space.
void emheap_stack_visit_from_root(const emheap_profile *profile, uint32_t node,
                                  emheap_frame_visitor visit, void *context);

#endif
