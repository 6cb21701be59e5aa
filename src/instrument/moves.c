#include "instrument/moves.h"

void emheap_moves_add(emheap_buffer *moves, size_t from, size_t to) {
  emheap_append(moves, &(emheap_move){(uint32_t)from, (uint32_t)to}, sizeof(emheap_move));
}

void emheap_moves_shift(emheap_buffer *moves, uint32_t first, size_t distance) {
  for (uint32_t i = first; i < EMHEAP_COUNT(emheap_move, *moves); i++) {
    EMHEAP_ITEMS(emheap_move, *moves)[i].to += (uint32_t)distance;
  }
}

uint32_t emheap_moves_apply(const emheap_buffer *moves, uint32_t from) {
  const emheap_move *list = EMHEAP_ITEMS(emheap_move, *moves);
  uint32_t count = emheap_count_up_to(moves, sizeof *list, from);
  return count == 0 ? from : from - list[count - 1].from + list[count - 1].to;
}
