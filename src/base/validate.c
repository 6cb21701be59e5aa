#include "base/validate.h"

const char *emheap_arena_validate(const emheap_arena *arena) {
  EMHEAP_REQUIRE(arena->taken <= arena->budget, "an arena stays within its budget");
  EMHEAP_REQUIRE(arena->used <= arena->taken && arena->left <= arena->taken - arena->used,
                 "an arena has no more than it has taken");
  EMHEAP_REQUIRE(arena->taken % EMHEAP_CHUNK_GRANULE == 0, "an arena takes whole granules");
  EMHEAP_REQUIRE((uintptr_t)arena->next % EMHEAP_ARENA_ALIGNMENT == 0,
                 "an arena's next allocation is aligned");
  return NULL;
}

const char *emheap_vector_validate(const emheap_vector *vector, uint32_t count) {
  EMHEAP_REQUIRE(vector->page_count <= vector->page_capacity,
                 "a vector's pages fit in its directory");
  EMHEAP_REQUIRE(count <= (uint64_t)vector->page_count * EMHEAP_VECTOR_PAGE_ITEMS,
                 "a vector has room for its items");
  for (uint32_t page = 0; page < vector->page_count; page++) {
    EMHEAP_REQUIRE(vector->pages[page], "each page of a vector has memory");
  }
  return NULL;
}

const char *emheap_id_set_validate(const emheap_id_set *set, uint32_t largest) {
  EMHEAP_REQUIRE_VALID(emheap_vector_validate(&set->words, set->word_count));
  EMHEAP_REQUIRE(largest / EMHEAP_IDS_IN_WORD < set->word_count, "an id set has room for its ids");
  EMHEAP_REQUIRE(!emheap_id_set_next(set, largest), "an id set holds only ids that exist");
  return NULL;
}

static const char *validate_interned_strings(const emheap_interner *interner) {
  EMHEAP_REQUIRE(interner->ends.size == interner->count * sizeof(uint32_t),
                 "an interner knows where each string ends");
  EMHEAP_REQUIRE(interner->hashes.size == interner->ends.size,
                 "an interner has each string's hash");
  for (uint32_t id = 1; id <= interner->count; id++) {
    EMHEAP_REQUIRE(emheap_interner_offset(interner, id) <= emheap_interner_offset(interner, id + 1),
                   "an interner's strings are in order");
  }
  EMHEAP_REQUIRE(emheap_interner_offset(interner, interner->count + 1) == interner->bytes.size,
                 "an interner's strings fill its bytes");
  return NULL;
}

static const char *validate_interner_slots(const emheap_interner *interner) {
  EMHEAP_REQUIRE((interner->slot_count & (interner->slot_count - 1)) == 0 &&
                     interner->count <= interner->slot_count / 2,
                 "an interner's slots are a power of two, and at most half full");
  uint32_t in_use = 0;
  for (uint32_t slot = 0; slot < interner->slot_count; slot++) {
    EMHEAP_REQUIRE(interner->slots[slot] <= interner->count, "an interner's slots hold its ids");
    in_use += interner->slots[slot] != 0;
  }
  EMHEAP_REQUIRE(in_use == interner->count, "an interner has one slot for each string");
  return NULL;
}

const char *emheap_interner_validate(const emheap_interner *interner) {
  EMHEAP_REQUIRE_VALID(validate_interned_strings(interner));
  EMHEAP_REQUIRE_VALID(validate_interner_slots(interner));
  for (uint32_t id = 1; id <= interner->count; id++) {
    emheap_string string = emheap_interned(interner, id);
    EMHEAP_REQUIRE(emheap_interner_find(interner, string.bytes, string.size) == id,
                   "looking an interned string up finds it");
  }
  return NULL;
}

const char *emheap_branches_validate(const uint32_t branches[2], uint32_t id, uint32_t last) {
  for (int side = 0; side < 2; side++) {
    EMHEAP_REQUIRE(!branches[side] || (branches[side] > id && branches[side] <= last),
                   "a search tree's branch leads to a later item");
  }
  return NULL;
}
