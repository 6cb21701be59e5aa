// Which blocks survive from one mark to another.
//
// Marks cut time into intervals, and a block's serial says which it was born in. Only deaths are
// kept: those since the last mark, of blocks from before it, summed by stack and interval. Births
// follow from them. If a stack held 100 bytes at one mark and 130 at the next, and 40 of the 100
// died in between, then 70 were born in that interval and survive it.
#ifndef EMHEAP_MODEL_AGES_H
#define EMHEAP_MODEL_AGES_H

#include "model/stack_stats.h"

typedef struct {
  emheap_weight weight;
  uint32_t stack;
  uint32_t interval;    // how many marks came before the birth
  uint32_t branches[2]; // index + 1, in a search tree like that of the frames
} emheap_deaths;

typedef struct {
  uint64_t last_mark_serial; // the highest serial from before the last mark
  emheap_vector marks;       // that number, for each mark
  uint32_t mark_count;
  emheap_vector deaths;
  uint32_t death_count;
  bool incomplete; // The arena ran out. It stays so.
} emheap_ages;

// For a block whose serial is at most `marked`.
void emheap_ages_note_death(emheap_ages *ages, emheap_arena *arena, uint32_t stack, uint64_t serial,
                            emheap_weight weight);

// Forgets the deaths, and begins an interval whose serials are all above `serial`.
void emheap_ages_mark(emheap_ages *ages, emheap_arena *arena, uint64_t serial);

static inline emheap_deaths *emheap_ages_deaths(const emheap_ages *ages, uint32_t index) {
  return emheap_vector_item(&ages->deaths, index, sizeof(emheap_deaths));
}

#endif
