#include "analyze/replay.h"

emheap_changes emheap_changes_in(const emheap_recording *recording, uint32_t snapshot) {
  return (emheap_changes){
      .cursor = emheap_cursor_in(
          recording, emheap_snapshot_at(recording, snapshot)->lists[EMHEAP_LIST_OF_METRICS])};
}

bool emheap_next_change(emheap_changes *changes) {
  bool found = emheap_next_cell(&changes->cursor, &changes->cell);
  changes->stack = (uint32_t)(changes->cell.key / EMHEAP_METRIC_COUNT);
  changes->metric = (emheap_metric)(changes->cell.key % EMHEAP_METRIC_COUNT);
  return found;
}

void emheap_add_changes(const emheap_recording *recording, emheap_list list, uint32_t after,
                        uint32_t up_to, uint64_t *cells) {
  for (uint32_t number = after + 1; number <= up_to; number++) {
    emheap_cursor cursor =
        emheap_cursor_in(recording, emheap_snapshot_at(recording, number)->lists[list]);
    for (emheap_cell cell = {0, 0}; emheap_next_cell(&cursor, &cell);) {
      cells[cell.key] += cell.change;
    }
  }
}

emheap_metrics *emheap_metrics_at(const emheap_recording *recording, uint32_t snapshot) {
  emheap_metrics *stacks = emheap_new_array(emheap_stack_count(recording), sizeof *stacks);
  emheap_add_changes(recording, EMHEAP_LIST_OF_METRICS, 0, snapshot, (uint64_t *)stacks);
  return stacks;
}
