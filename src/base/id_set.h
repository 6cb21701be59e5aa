// A set of small ids that can give each member a dense rank, at a cost of two bits for each
// possible id. In the set {3, 4, 90} the ranks are 0, 1 and 2. Exporters use it to list and
// renumber the functions that a snapshot uses.
#ifndef EMHEAP_BASE_ID_SET_H
#define EMHEAP_BASE_ID_SET_H

#include "base/vector.h"

enum { EMHEAP_IDS_IN_WORD = 32 };

// How a run of ids is stored. Only id_set.c and the validator use this.
typedef struct {
  uint32_t bits;
  uint32_t members_before; // in the earlier words, as of emheap_id_set_compute_ranks
} emheap_id_word;

// All zeros is an empty set with no room.
typedef struct {
  emheap_vector words; // emheap_id_word
  uint32_t word_count;
} emheap_id_set;

// Makes room for the ids up to `largest`. False when the arena has run out. The other functions
// allocate nothing, and take only ids that there is room for.
bool emheap_id_set_reserve(emheap_id_set *set, emheap_arena *arena, uint32_t largest);

// Removes every member, and keeps the room.
void emheap_id_set_clear(emheap_id_set *set);

void emheap_id_set_add(emheap_id_set *set, uint32_t id);
bool emheap_id_set_has(const emheap_id_set *set, uint32_t id);

// The smallest member above `id`, or 0.
uint32_t emheap_id_set_next(const emheap_id_set *set, uint32_t id);

// Call after the last emheap_id_set_add and before the first emheap_id_set_rank.
void emheap_id_set_compute_ranks(emheap_id_set *set);

// How many members are smaller than `id`.
uint32_t emheap_id_set_rank(const emheap_id_set *set, uint32_t id);

#endif
