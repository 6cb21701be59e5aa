// The lists in a snapshot record. Each holds what has changed in one table of numbers since the
// snapshot before, as cells in the order of their keys. If stack 1 has freed a block of 50 bytes,
// the list of metrics has the cells 6: −50 and 7: −1.
//
// A cell is written as the step from the last key, and the change in zigzag form. A step of 0 ends
// the list. So that example is 6 99, 1 1, 0. Lists that are missing at a record's end are empty.
#ifndef EMHEAP_RECORDING_LISTS_H
#define EMHEAP_RECORDING_LISTS_H

#include "base/cursor.h"
#include "base/writer.h"
#include "recording/format.h"

typedef struct {
  uint64_t key;
  uint64_t change; // modulo 2^64
} emheap_cell;

// The key of the first cell in a row of the list's table. Rows count from 0.
static inline uint64_t emheap_row_key(emheap_list list, uint64_t row) {
  switch (list) {
    // NOLINTBEGIN(bugprone-branch-clone): two lists may have the same shape
#define LIST(name, first_key, row_size)                                                            \
  case EMHEAP_LIST_OF_##name:                                                                      \
    return (first_key) + row * (row_size);
#include "recording/format_table.h"
    // NOLINTEND(bugprone-branch-clone)
  default:
    return 0;
  }
}

// Start with a `last_key` of 0.
typedef struct {
  emheap_writer *writer;
  uint64_t last_key;
} emheap_list_writer;

// Keys must rise. A cell with no change is left out.
void emheap_put_cell(emheap_list_writer *list, emheap_cell cell);

// Ends the list, and makes `list` ready for the next one.
void emheap_end_list(emheap_list_writer *list);

// Replaces `cell` with the next one. Start each list with a cell of zeros. False at the list's end.
bool emheap_next_cell(emheap_cursor *cursor, emheap_cell *cell);

#endif
