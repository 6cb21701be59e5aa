// The questions about the whole memory, and about what is outside malloc.
#include <stdlib.h>

#include "analyze/growth.h"
#include "query/query.h"

// The figures of emheap_memory_breakdown at the snapshot, the accounts at each, and the memory's
// growths.
const char *emheap_answer_space(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  uint64_t cells[1 + EMHEAP_BREAKDOWN_FIGURES] = {0};
  double figures[EMHEAP_BREAKDOWN_FIGURES] = {0};
  emheap_table rows = emheap_begin_table(request, "{\"accounts\":");
  for (uint32_t number = 1; number <= emheap_snapshot_count(recording); number++) {
    emheap_add_changes(recording, EMHEAP_LIST_OF_BREAKDOWN, number - 1, number, cells);
    double accounts[EMHEAP_ACCOUNTS];
    for (int i = 0; i < EMHEAP_ACCOUNTS; i++) {
      accounts[i] = (double)(int64_t)cells[1 + i];
    }
    emheap_put_row(&rows, accounts, sizeof accounts);
    for (int i = EMHEAP_ACCOUNTS; number == request->view.snapshot && i < EMHEAP_BREAKDOWN_FIGURES;
         i++) {
      figures[i] = (double)cells[1 + i];
    }
  }
  emheap_end_table(&rows, "");
  emheap_put_figures(request->answer, ",\"survey\":", figures + EMHEAP_ACCOUNTS,
                     EMHEAP_BREAKDOWN_FIGURES - EMHEAP_ACCOUNTS);
  emheap_put(request->answer, ",\"growths\":[");
  for (uint32_t i = 0; i < EMHEAP_COUNT(emheap_memory_growth, recording->growths); i++) {
    emheap_memory_growth growth = EMHEAP_ITEMS(emheap_memory_growth, recording->growths)[i];
    emheap_put_figure(request->answer, i > 0 ? ",[" : "[", (double)growth.microseconds);
    emheap_put_figure(request->answer, ",", (double)growth.before);
    emheap_put_figure(request->answer, ",", (double)growth.after);
    emheap_put_figure(request->answer, ",", (double)growth.request);
    emheap_put_stack(request->answer, ",", recording, growth.stack);
    emheap_put(request->answer, "]");
  }
  emheap_put(request->answer, "]}");
  return NULL;
}

static void put_gauge_changes(const emheap_request *request) {
  const emheap_recording *recording = request->recording;
  emheap_table rows = emheap_begin_table(request, "{\"changes\":");
  for (uint32_t number = 1; number <= emheap_snapshot_count(recording); number++) {
    emheap_cursor cursor = emheap_cursor_in(
        recording, emheap_snapshot_at(recording, number)->lists[EMHEAP_LIST_OF_GAUGES]);
    for (emheap_cell cell = {0, 0}; emheap_next_cell(&cursor, &cell);) {
      EMHEAP_PUT_ROW(&rows, number, (double)cell.key - 1, (double)(int64_t)cell.change);
    }
  }
  emheap_end_table(&rows, "");
}

// Every change, as snapshot, gauge and change; and each gauge's growth a cycle and how often it
// rose.
const char *emheap_answer_gauges(const emheap_request *request) {
  uint32_t gauges = EMHEAP_COUNT(emheap_span, request->recording->gauges);
  emheap_buffer list = emheap_read_marks(request);
  const uint32_t *marks = EMHEAP_ITEMS(uint32_t, list);
  uint32_t count = EMHEAP_COUNT(uint32_t, list);
  uint64_t *cells = emheap_new_array(gauges, sizeof *cells);
  emheap_trend *trends = emheap_new_array(gauges, sizeof *trends);
  for (uint32_t mark = 0; mark < count; mark++) {
    emheap_add_changes(request->recording, EMHEAP_LIST_OF_GAUGES, mark ? marks[mark - 1] : 0,
                       marks[mark], cells);
    for (uint32_t gauge = 1; gauge <= gauges; gauge++) {
      emheap_trend_note(&trends[gauge], mark, count, (double)(int64_t)cells[gauge]);
    }
  }
  put_gauge_changes(request);
  emheap_table rows = emheap_begin_table(request, ",\"trends\":");
  for (uint32_t gauge = 1; gauge <= gauges; gauge++) {
    EMHEAP_PUT_ROW(&rows, count > 1 ? emheap_trend_growth(&trends[gauge], count) : 0,
                   trends[gauge].rises);
  }
  emheap_buffer_free(&list);
  free(cells);
  free(trends);
  return emheap_end_table(&rows, "}");
}
