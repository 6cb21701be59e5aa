#include "analyze/replay.h"

emheap_changes emheap_changes_in(const emheap_recording *recording, uint32_t snapshot) {
  return (emheap_changes){
      .cursor = emheap_cursor_in(recording, emheap_snapshot_at(recording, snapshot)->lists)};
}

bool emheap_next_change(emheap_changes *changes) {
  bool found = emheap_next_cell(&changes->cursor, &changes->cell);
  changes->row = (uint32_t)(changes->cell.key / EMHEAP_METRIC_COUNT);
  changes->metric = (emheap_metric)(changes->cell.key % EMHEAP_METRIC_COUNT);
  return found;
}

emheap_figures *emheap_figures_at(const emheap_recording *recording, uint32_t snapshot) {
  emheap_figures *rows = emheap_new_array(emheap_row_count(recording), sizeof *rows);
  for (uint32_t i = 1; i <= snapshot; i++) {
    for (emheap_changes changes = emheap_changes_in(recording, i); emheap_next_change(&changes);) {
      rows[changes.row].metrics[changes.metric] += changes.cell.change;
    }
  }
  return rows;
}

void emheap_add_size_changes(const emheap_recording *recording, uint32_t snapshot,
                             uint64_t *cells) {
  emheap_changes changes = emheap_changes_in(recording, snapshot);
  while (emheap_next_change(&changes)) {
  }
  for (emheap_cell cell = {0, 0}; emheap_next_cell(&changes.cursor, &cell);) {
    cells[cell.key - 1] += cell.change;
  }
}
