// A set of small numbers that can renumber its members 0, 1, 2…, in two bits a number. Exporters
// list the functions in use with it.
#ifndef EMHEAP_BASE_ID_SET_H
#define EMHEAP_BASE_ID_SET_H

#include "base/vector.h"

typedef struct {
  emheap_vector words;
  uint32_t word_count;
} emheap_id_set;

// Makes room for the numbers up to `largest`.
bool emheap_id_set_reserve(emheap_id_set *set, emheap_arena *arena, uint32_t largest);
void emheap_id_set_clear(emheap_id_set *set);
void emheap_id_set_add(emheap_id_set *set, uint32_t id);
bool emheap_id_set_has(const emheap_id_set *set, uint32_t id);

// The smallest member above `id`, or 0.
uint32_t emheap_id_set_next(const emheap_id_set *set, uint32_t id);

// Call after the last add and before the first rank.
void emheap_id_set_compute_ranks(emheap_id_set *set);

// How many members are smaller than `id`.
uint32_t emheap_id_set_rank(const emheap_id_set *set, uint32_t id);

#endif
