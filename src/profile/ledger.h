// The six metrics, for each stack that has allocated and for each whole heap. Heap 0 is malloc's.
//
//     A allocates 100, B allocates 50, A frees its block, B allocates 20 and frees that again
//
//              live       total      peak   temporary
//     A        0 (0)      100 (1)    100    0
//     B        50 (1)     70 (2)     50     1
//     heap     50 (1)     170 (3)    150    1
//
// A stack's peak is its live bytes at the moment the heap was largest. Copying every stack at each
// new record would be slow, so a row catches up just before it next changes: if a record was set
// since the row last changed, then what it holds now is what it held at that record.
#ifndef EMHEAP_LEDGER_H
#define EMHEAP_LEDGER_H

#include "profile/vector.h"

typedef enum {
  EMHEAP_LIVE_BYTES,
  EMHEAP_LIVE_BLOCKS,
  EMHEAP_TOTAL_BYTES,
  EMHEAP_TOTAL_BLOCKS,
  EMHEAP_PEAK_BYTES,
  EMHEAP_TEMPORARY_BLOCKS,
  EMHEAP_METRIC_COUNT
} emheap_metric;

typedef struct {
  uint64_t metrics[EMHEAP_METRIC_COUNT];
  uint64_t record; // the heap's: how many records it has set. A row's: the last that it saw.
} emheap_tally;

typedef struct {
  emheap_tally tally;
  uint32_t node;
  uint32_t heap;
} emheap_ledger_row;

// What one block counts for. A sampled block stands for others too.
typedef struct {
  uint64_t bytes;
  uint64_t blocks;
} emheap_weight;

enum { EMHEAP_MOST_HEAPS = 32 };

typedef struct {
  emheap_tally heaps[EMHEAP_MOST_HEAPS];
  emheap_vector rows; // Row 0 is unused, so that 0 can mean "none".
  uint32_t row_count;
} emheap_ledger;

const char *emheap_metric_name(emheap_metric metric);

static inline bool emheap_metric_is_bytes(emheap_metric metric) {
  return metric == EMHEAP_LIVE_BYTES || metric == EMHEAP_TOTAL_BYTES || metric == EMHEAP_PEAK_BYTES;
}

// A new row for `node`, or 0 when the arena has run out.
uint32_t emheap_ledger_add_row(emheap_ledger *ledger, emheap_arena *arena, uint32_t node,
                               uint32_t heap);

// How many rows have counted a block.
uint32_t emheap_ledger_rows_in_use(const emheap_ledger *ledger);

// The row's metrics, with its peak up to date.
emheap_tally emheap_ledger_read(const emheap_ledger *ledger, uint32_t row);

static inline emheap_ledger_row *emheap_ledger_row_at(const emheap_ledger *ledger, uint32_t row) {
  return emheap_vector_item(&ledger->rows, row, sizeof(emheap_ledger_row));
}

static inline void emheap_tally_catch_up(emheap_tally *tally, const emheap_tally *heap) {
  if (tally->record != heap->record) {
    tally->record = heap->record;
    tally->metrics[EMHEAP_PEAK_BYTES] = tally->metrics[EMHEAP_LIVE_BYTES];
  }
}

static inline void emheap_tally_allocate(emheap_tally *tally, emheap_weight weight) {
  tally->metrics[EMHEAP_LIVE_BYTES] += weight.bytes;
  tally->metrics[EMHEAP_LIVE_BLOCKS] += weight.blocks;
  tally->metrics[EMHEAP_TOTAL_BYTES] += weight.bytes;
  tally->metrics[EMHEAP_TOTAL_BLOCKS] += weight.blocks;
}

static inline void emheap_tally_free(emheap_tally *tally, emheap_weight weight, bool temporary) {
  tally->metrics[EMHEAP_LIVE_BYTES] -= weight.bytes;
  tally->metrics[EMHEAP_LIVE_BLOCKS] -= weight.blocks;
  tally->metrics[EMHEAP_TEMPORARY_BLOCKS] += temporary ? weight.blocks : 0;
}

// `heap` is the tally of the row's heap.
static inline void emheap_ledger_allocate(emheap_ledger *ledger, emheap_tally *heap, uint32_t row,
                                          emheap_weight weight) {
  emheap_tally *tally = &emheap_ledger_row_at(ledger, row)->tally;
  emheap_tally_catch_up(tally, heap);
  emheap_tally_allocate(tally, weight);
  emheap_tally_allocate(heap, weight);
  if (heap->metrics[EMHEAP_LIVE_BYTES] > heap->metrics[EMHEAP_PEAK_BYTES]) {
    heap->metrics[EMHEAP_PEAK_BYTES] = heap->metrics[EMHEAP_LIVE_BYTES];
    heap->record++;
  }
}

static inline void emheap_ledger_free(emheap_ledger *ledger, emheap_tally *heap, uint32_t row,
                                      emheap_weight weight, bool temporary) {
  emheap_tally *tally = &emheap_ledger_row_at(ledger, row)->tally;
  emheap_tally_catch_up(tally, heap);
  emheap_tally_free(tally, weight, temporary);
  emheap_tally_free(heap, weight, temporary);
}

#endif
