// The questions about the linear memory as a whole, and about the gauges outside malloc.
#include <string.h>

#include "query/handlers.h"

// The map ends at its first cell that has no bytes of any use.
static void put_map_cells(emheap_json_writer *answer, const emheap_fragmentation *fragmentation) {
  emheap_json_begin_array(answer, "cells");
  for (int cell = 0; cell < EMHEAP_MAP_CELLS; cell++) {
    double bytes[EMHEAP_MAP_USES];
    bool is_empty = true;
    for (int use = 0; use < EMHEAP_MAP_USES; use++) {
      bytes[use] = (double)fragmentation->map[cell][use];
      is_empty &= fragmentation->map[cell][use] == 0;
    }
    if (is_empty) {
      break;
    }
    emheap_json_put_numbers(answer, NULL, bytes, sizeof bytes);
  }
  emheap_json_end_array(answer);
}

static void put_fragmentation(emheap_json_writer *answer,
                              const emheap_fragmentation *fragmentation) {
  emheap_json_begin_object(answer, "fragmentation");
  emheap_json_put_number(answer, "largestFreeBlock", (double)fragmentation->largest_hole);
  emheap_json_begin_array(answer, "holes");
  for (int size_class = 0; size_class < EMHEAP_SIZE_CLASSES; size_class++) {
    if (fragmentation->holes[size_class].count > 0) {
      EMHEAP_PUT_ROW(answer, emheap_hole_row, .size_class = size_class,
                     .count = (double)fragmentation->holes[size_class].count,
                     .bytes = (double)fragmentation->holes[size_class].bytes);
    }
  }
  emheap_json_end_array(answer);
  emheap_json_put_number(answer, "start", (double)fragmentation->map_start);
  emheap_json_put_number(answer, "cellSize", (double)fragmentation->cell_size);
  put_map_cells(answer, fragmentation);
  emheap_json_end_object(answer);
}

static void put_growths(emheap_json_writer *answer, const emheap_recording *recording) {
  emheap_json_begin_array(answer, "growths");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_memory_growth, recording->growths); i++) {
    emheap_memory_growth growth = EMHEAP_ITEMS(emheap_memory_growth, recording->growths)[i];
    emheap_json_begin_object(answer, NULL);
    emheap_json_put_number(answer, "microseconds", (double)growth.microseconds);
    emheap_json_put_number(answer, "previousBytes", (double)growth.before);
    emheap_json_put_number(answer, "memoryBytes", (double)growth.after);
    emheap_json_put_number(answer, "requestedBytes", (double)growth.request);
    emheap_json_put_stack(answer, "stack", recording, growth.stack);
    emheap_json_end_object(answer);
  }
  emheap_json_end_array(answer);
}

// "accounts" has a row for each snapshot, indexed by emheap_account. "fragmentation" is that of the
// view's snapshot, if one was measured by then. "growths" lists each growth of the linear memory.
const char *emheap_answer_memory(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  emheap_json_writer *answer = request->answer;
  uint64_t cells[1 + EMHEAP_BREAKDOWN_FIGURES] = {0}; // A list's keys count from 1.
  emheap_memory_breakdown at_view = {0};
  emheap_json_begin_object(answer, NULL);
  emheap_json_begin_array(answer, "accounts");
  for (uint32_t number = 1; number <= emheap_snapshot_count(recording); number++) {
    emheap_add_changes(recording, EMHEAP_LIST_OF_BREAKDOWN, number - 1, number, cells);
    double accounts[EMHEAP_ACCOUNTS];
    for (int account = 0; account < EMHEAP_ACCOUNTS; account++) {
      accounts[account] = (double)(int64_t)cells[1 + account];
    }
    emheap_json_put_numbers(answer, NULL, accounts, sizeof accounts);
    if (number == request->view.snapshot) {
      memcpy(at_view.figures, cells + 1, sizeof at_view.figures);
    }
  }
  emheap_json_end_array(answer);
  if (at_view.fragmentation.cell_size > 0) {
    put_fragmentation(answer, &at_view.fragmentation);
  }
  put_growths(answer, recording);
  emheap_json_end_object(answer);
  return NULL;
}

static void put_gauge_changes(emheap_json_writer *answer, const emheap_recording *recording) {
  emheap_json_begin_array(answer, "changes");
  for (uint32_t number = 1; number <= emheap_snapshot_count(recording); number++) {
    emheap_cursor cursor = emheap_cursor_in(
        recording, emheap_snapshot_at(recording, number)->lists[EMHEAP_LIST_OF_GAUGES]);
    for (emheap_cell cell = {0, 0}; emheap_next_cell(&cursor, &cell);) {
      EMHEAP_PUT_ROW(answer, emheap_gauge_change_row, .snapshot = number,
                     .gauge = (double)cell.key - 1, .change = (double)(int64_t)cell.change);
    }
  }
  emheap_json_end_array(answer);
}

// "changes" has every change of any gauge.
const char *emheap_answer_gauges(const emheap_request *request) {
  emheap_json_begin_object(request->answer, NULL);
  put_gauge_changes(request->answer, request->recording);
  emheap_json_end_object(request->answer);
  return NULL;
}
