#include "base/id_set.h"

enum { WORD_BITS = 32 };

typedef struct {
  uint32_t bits;
  uint32_t members_before;
} word;

static word *word_at(const emheap_id_set *set, uint32_t index) {
  return emheap_vector_item(&set->words, index, sizeof(word));
}

bool emheap_id_set_reserve(emheap_id_set *set, emheap_arena *arena, uint32_t largest) {
  uint32_t count = largest / WORD_BITS + 1;
  if (!emheap_vector_reserve(&set->words, arena, count, sizeof(word))) {
    return false;
  }
  if (count > set->word_count) {
    set->word_count = count;
  }
  return true;
}

void emheap_id_set_clear(emheap_id_set *set) {
  for (uint32_t i = 0; i < set->word_count; i++) {
    word_at(set, i)->bits = 0;
  }
}

void emheap_id_set_add(emheap_id_set *set, uint32_t id) {
  word_at(set, id / WORD_BITS)->bits |= 1U << (id % WORD_BITS);
}

bool emheap_id_set_has(const emheap_id_set *set, uint32_t id) {
  return word_at(set, id / WORD_BITS)->bits >> (id % WORD_BITS) & 1;
}

uint32_t emheap_id_set_next(const emheap_id_set *set, uint32_t id) {
  for (id++; id / WORD_BITS < set->word_count; id += WORD_BITS - id % WORD_BITS) {
    uint32_t rest = word_at(set, id / WORD_BITS)->bits >> (id % WORD_BITS);
    if (rest) {
      return id + (uint32_t)__builtin_ctz(rest);
    }
  }
  return 0;
}

void emheap_id_set_compute_ranks(emheap_id_set *set) {
  uint32_t members = 0;
  for (uint32_t i = 0; i < set->word_count; i++) {
    word *current = word_at(set, i);
    current->members_before = members;
    members += (uint32_t)__builtin_popcount(current->bits);
  }
}

uint32_t emheap_id_set_rank(const emheap_id_set *set, uint32_t id) {
  const word *current = word_at(set, id / WORD_BITS);
  uint32_t below = current->bits & ((1U << (id % WORD_BITS)) - 1);
  return current->members_before + (uint32_t)__builtin_popcount(below);
}
