// Validators for the structures of base. Each returns NULL if the structure's invariants hold, and
// otherwise the text of the first one that is broken. Tests call them; apps do not link them.
#ifndef EMHEAP_BASE_VALIDATE_H
#define EMHEAP_BASE_VALIDATE_H

#include "base/id_set.h"
#include "base/interner.h"

// For writing validators: returns the invariant's text unless its condition holds.
#define EMHEAP_REQUIRE(condition, invariant)                                                       \
  if (!(condition)) {                                                                              \
    return invariant;                                                                              \
  }

// For writing validators: returns what another validator finds, if it finds anything.
#define EMHEAP_REQUIRE_VALID(validation)                                                           \
  {                                                                                                \
    const char *broken_invariant = validation;                                                     \
    EMHEAP_REQUIRE(!broken_invariant, broken_invariant)                                            \
  }

const char *emheap_arena_validate(const emheap_arena *arena);

// The vector must have room for `count` items.
const char *emheap_vector_validate(const emheap_vector *vector, uint32_t count);

// The set must have room for the ids up to `largest`, and no member above that.
const char *emheap_id_set_validate(const emheap_id_set *set, uint32_t largest);

const char *emheap_interner_validate(const emheap_interner *interner);

// Checks the branches of item `id` in a search tree whose highest id is `last`. Once every item has
// passed, a search is sure to end, so the caller can go on to look each item up.
const char *emheap_branches_validate(const uint32_t branches[2], uint32_t id, uint32_t last);

#endif
