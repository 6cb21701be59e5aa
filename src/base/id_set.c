#include "base/id_set.h"

static emheap_id_word *word_at(const emheap_id_set *set, uint32_t index) {
  return emheap_vector_item(&set->words, index, sizeof(emheap_id_word));
}

bool emheap_id_set_reserve(emheap_id_set *set, emheap_arena *arena, uint32_t largest) {
  uint32_t count = largest / EMHEAP_IDS_IN_WORD + 1;
  if (!emheap_vector_reserve(&set->words, arena, count, sizeof(emheap_id_word))) {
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
  word_at(set, id / EMHEAP_IDS_IN_WORD)->bits |= 1U << (id % EMHEAP_IDS_IN_WORD);
}

bool emheap_id_set_has(const emheap_id_set *set, uint32_t id) {
  return word_at(set, id / EMHEAP_IDS_IN_WORD)->bits >> (id % EMHEAP_IDS_IN_WORD) & 1;
}

uint32_t emheap_id_set_next(const emheap_id_set *set, uint32_t id) {
  for (id++; id / EMHEAP_IDS_IN_WORD < set->word_count;
       id += EMHEAP_IDS_IN_WORD - id % EMHEAP_IDS_IN_WORD) {
    uint32_t rest = word_at(set, id / EMHEAP_IDS_IN_WORD)->bits >> (id % EMHEAP_IDS_IN_WORD);
    if (rest) {
      return id + (uint32_t)__builtin_ctz(rest);
    }
  }
  return 0;
}

void emheap_id_set_compute_ranks(emheap_id_set *set) {
  uint32_t members = 0;
  for (uint32_t i = 0; i < set->word_count; i++) {
    emheap_id_word *word = word_at(set, i);
    word->members_before = members;
    members += (uint32_t)__builtin_popcount(word->bits);
  }
}

uint32_t emheap_id_set_rank(const emheap_id_set *set, uint32_t id) {
  const emheap_id_word *word = word_at(set, id / EMHEAP_IDS_IN_WORD);
  uint32_t below = word->bits & ((1U << (id % EMHEAP_IDS_IN_WORD)) - 1);
  return word->members_before + (uint32_t)__builtin_popcount(below);
}
