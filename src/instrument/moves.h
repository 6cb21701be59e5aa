// Where the code went: a sorted list of points, after each of which the offsets shift alike.
#ifndef EMHEAP_INSTRUMENT_MOVES_H
#define EMHEAP_INSTRUMENT_MOVES_H

#include "base/bytes.h"

typedef struct {
  uint32_t from;
  uint32_t to;
} emheap_move;

void emheap_moves_add(emheap_buffer *moves, size_t from, size_t to);

// Adds `distance` to the destinations, from the move numbered `first` on.
void emheap_moves_shift(emheap_buffer *moves, uint32_t first, size_t distance);

uint32_t emheap_moves_apply(const emheap_buffer *moves, uint32_t from);

#endif
