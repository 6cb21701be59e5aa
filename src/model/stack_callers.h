// Questions about who made an allocation, answered from the names of the functions in its stack.
#ifndef EMHEAP_MODEL_STACK_CALLERS_H
#define EMHEAP_MODEL_STACK_CALLERS_H

#include "model/stack_walk.h"

// Whether the frame is in the C++ standard library or in embind.
bool emheap_is_library_frame(const emheap_profile *profile, emheap_shown_frame shown);

// The function that a stack's blocks are named after: the innermost that is the app's own or is
// JavaScript. Failing that, the outermost library function, or else the leaf.
uint32_t emheap_owner_of(const emheap_profile *profile, uint32_t node);

// The emheap_name_trait bits that hold for a stack's blocks. A block that JS has allocated itself
// counts as a binding's.
uint32_t emheap_traits_of_stack(const emheap_profile *profile, uint32_t node);

#endif
