// The six metrics, for each stack that has allocated. A heap's are its stacks' sums. Heap 0 is
// malloc's.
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
} emheap_tally;

// How full one heap is, and has been, in live bytes.
typedef struct {
  int64_t live;
  int64_t highest; // since the last snapshot of the recording
  int64_t peak;
  uint32_t record; // how many times the peak has risen
} emheap_level;

typedef struct {
  emheap_tally tally;
  uint32_t record; // the last of its heap's that this has seen
  uint32_t node;
  uint32_t number;
  uint8_t heap;
  uint8_t shard; // of the block table, for its blocks
} emheap_ledger_row;

// What one block counts for. A sampled block stands for others too.
typedef struct {
  uint64_t bytes;
  uint64_t blocks;
} emheap_weight;

enum { EMHEAP_MOST_HEAPS = 32 };

typedef struct {
  emheap_level heaps[EMHEAP_MOST_HEAPS];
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

emheap_tally emheap_ledger_total(const emheap_ledger *ledger, uint32_t heap);

// The row's metrics, with its peak up to date.
emheap_tally emheap_ledger_read(const emheap_ledger *ledger, uint32_t row);

static inline emheap_ledger_row *emheap_ledger_row_at(const emheap_ledger *ledger, uint32_t row) {
  return emheap_vector_item(&ledger->rows, row, sizeof(emheap_ledger_row));
}

static inline void emheap_level_move(emheap_level *level, int64_t bytes) {
  level->live += bytes;
  if (level->live > level->highest) {
    level->highest = level->live;
    if (level->live > level->peak) {
      level->peak = level->live;
      level->record++;
    }
  }
}

// Before a row changes, and before its heap moves.
static inline uint64_t *emheap_metrics_to_change(emheap_ledger_row *row, const emheap_level *heap) {
  if (row->record != heap->record) {
    row->record = heap->record;
    row->tally.metrics[EMHEAP_PEAK_BYTES] = row->tally.metrics[EMHEAP_LIVE_BYTES];
  }
  return row->tally.metrics;
}

static inline void emheap_ledger_allocate(emheap_ledger_row *row, const emheap_level *heap,
                                          emheap_weight weight) {
  uint64_t *metrics = emheap_metrics_to_change(row, heap);
  metrics[EMHEAP_LIVE_BYTES] += weight.bytes;
  metrics[EMHEAP_LIVE_BLOCKS] += weight.blocks;
  metrics[EMHEAP_TOTAL_BYTES] += weight.bytes;
  metrics[EMHEAP_TOTAL_BLOCKS] += weight.blocks;
}

static inline void emheap_ledger_free(emheap_ledger_row *row, const emheap_level *heap,
                                      emheap_weight weight, bool temporary) {
  uint64_t *metrics = emheap_metrics_to_change(row, heap);
  metrics[EMHEAP_LIVE_BYTES] -= weight.bytes;
  metrics[EMHEAP_LIVE_BLOCKS] -= weight.blocks;
  metrics[EMHEAP_TEMPORARY_BLOCKS] += temporary ? weight.blocks : 0;
}

#endif
