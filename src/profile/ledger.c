#include "profile/ledger.h"

const char *emheap_metric_name(emheap_metric metric) {
  static const char *const NAMES[EMHEAP_METRIC_COUNT] = {
      "live-bytes", "live-blocks", "total-bytes", "total-blocks", "peak-bytes", "temporary-blocks",
  };
  return NAMES[metric];
}

uint32_t emheap_ledger_add_row(emheap_ledger *ledger, emheap_arena *arena, uint32_t node,
                               uint32_t heap) {
  uint32_t row = ledger->row_count + 1;
  if (!emheap_vector_reserve(&ledger->rows, arena, row + 1, sizeof(emheap_ledger_row))) {
    return 0;
  }
  *emheap_ledger_row_at(ledger, row) =
      (emheap_ledger_row){.node = node, .number = row, .heap = (uint8_t)heap};
  ledger->row_count = row;
  return row;
}

emheap_tally emheap_ledger_read(const emheap_ledger *ledger, uint32_t row) {
  emheap_ledger_row copy = *emheap_ledger_row_at(ledger, row);
  emheap_metrics_to_change(&copy, &ledger->heaps[copy.heap]);
  return copy.tally;
}

emheap_tally emheap_ledger_total(const emheap_ledger *ledger, uint32_t heap) {
  emheap_tally total = {0};
  for (uint32_t row = 1; row <= ledger->row_count; row++) {
    emheap_tally tally = emheap_ledger_read(ledger, row);
    bool counts = emheap_ledger_row_at(ledger, row)->heap == heap;
    for (int metric = 0; counts && metric < EMHEAP_METRIC_COUNT; metric++) {
      total.metrics[metric] += tally.metrics[metric];
    }
  }
  return total;
}

uint32_t emheap_ledger_rows_in_use(const emheap_ledger *ledger) {
  uint32_t count = 0;
  for (uint32_t row = 1; row <= ledger->row_count; row++) {
    count += emheap_ledger_row_at(ledger, row)->tally.metrics[EMHEAP_TOTAL_BLOCKS] > 0;
  }
  return count;
}
