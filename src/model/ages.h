// Counts frees by the age of the block, from which the analysis works out which blocks survive from
// one mark to another.
//
// Marks cut time into intervals. Every block has a serial number, which rises with time and so says
// in which interval the block was born. Only deaths are kept: the frees since the last mark, of
// blocks from before that mark, summed by stack and by interval of birth. Births follow from them.
// If a stack held 100 bytes at one mark and 130 at the next, and 40 of the 100 died in between,
// then 70 were born in that interval and survive it.
#ifndef EMHEAP_MODEL_AGES_H
#define EMHEAP_MODEL_AGES_H

#include "model/stack_stats.h"

// The freed blocks of one stack that were born in one interval.
typedef struct {
  emheap_weight weight;
  uint32_t stack;
  uint32_t interval;    // how many marks came before the births
  uint32_t branches[2]; // in a search tree (base/search_tree.h) whose ids are index + 1
} emheap_deaths;

typedef struct {
  uint64_t last_mark_serial; // Blocks with a serial up to this were born before the last mark.
  emheap_vector marks;       // uint64_t: that serial, for each mark
  uint32_t mark_count;
  emheap_vector deaths; // emheap_deaths
  uint32_t death_count;
  bool incomplete; // The arena ran out, so no more deaths are counted: `last_mark_serial` stays 0.
} emheap_ages;

// Counts the free of a block whose serial is at most `last_mark_serial`.
void emheap_ages_note_death(emheap_ages *ages, emheap_arena *arena, uint32_t stack, uint64_t serial,
                            emheap_weight weight);

// Forgets the deaths, and begins an interval whose serials are all above `serial`.
void emheap_ages_mark(emheap_ages *ages, emheap_arena *arena, uint64_t serial);

// The deaths of a stack's blocks from one interval. NULL if there have been none.
const emheap_deaths *emheap_ages_find(const emheap_ages *ages, uint32_t stack, uint32_t interval);

// `index` is below `death_count`.
static inline emheap_deaths *emheap_ages_deaths(const emheap_ages *ages, uint32_t index) {
  return emheap_vector_item(&ages->deaths, index, sizeof(emheap_deaths));
}

// The highest serial from before a mark. `index` is below `mark_count`.
static inline uint64_t *emheap_ages_mark_serial(const emheap_ages *ages, uint32_t index) {
  return emheap_vector_item(&ages->marks, index, sizeof(uint64_t));
}

#endif
