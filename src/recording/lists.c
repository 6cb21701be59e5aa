#include "recording/lists.h"

void emheap_put_cell(emheap_list_writer *list, emheap_cell cell) {
  if (cell.change != 0) {
    emheap_put_varint(list->writer, cell.key - list->last_key);
    emheap_put_varint(list->writer, cell.change << 1 ^ (0 - (cell.change >> 63)));
    list->last_key = cell.key;
  }
}

void emheap_end_list(emheap_list_writer *list) {
  emheap_put_varint(list->writer, 0);
  list->last_key = 0;
}

bool emheap_next_cell(emheap_cursor *cursor, emheap_cell *cell) {
  uint32_t step = cursor->at < cursor->end ? emheap_next_below(cursor, UINT32_MAX) : 0;
  if (step == 0) {
    return false;
  }
  uint64_t zigzag = emheap_next_number(cursor);
  *cell = (emheap_cell){cell->key + step, zigzag >> 1 ^ (0 - (zigzag & 1))};
  return !cursor->damaged;
}
