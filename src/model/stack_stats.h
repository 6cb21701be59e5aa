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
// new record would be slow, so a stack catches up just before it next changes: if a record was set
// since the stack last changed, then what it holds now is what it held at that record.
#ifndef EMHEAP_MODEL_STACK_STATS_H
#define EMHEAP_MODEL_STACK_STATS_H

#include "base/vector.h"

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
} emheap_metrics;

// How full one heap is, and has been, in live bytes.
typedef struct {
  int64_t live;
  int64_t highest; // since the last snapshot of the recording
  int64_t peak;
  uint32_t peak_epoch; // how many times the peak has risen
} emheap_heap_usage;

typedef struct {
  emheap_metrics counts;
  uint32_t peak_epoch; // the last of its heap's that this has seen
  uint32_t node;
  uint32_t id;
  uint8_t heap;
  uint8_t shard; // of the block table, for its blocks
} emheap_stack_stats;

// What one block counts for. A sampled block stands for others too.
typedef struct {
  uint64_t bytes;
  uint64_t blocks;
} emheap_weight;

enum { EMHEAP_MAX_HEAPS = 32 };

typedef struct {
  emheap_heap_usage heaps[EMHEAP_MAX_HEAPS];
  emheap_vector stacks; // Row 0 is unused, so that 0 can mean "none".
  uint32_t stack_count;
} emheap_stack_table;

const char *emheap_metric_name(emheap_metric metric);

static inline bool emheap_metric_is_bytes(emheap_metric metric) {
  return metric == EMHEAP_LIVE_BYTES || metric == EMHEAP_TOTAL_BYTES || metric == EMHEAP_PEAK_BYTES;
}

// A new stack for `node`, or 0 when the arena has run out.
uint32_t emheap_stack_table_add(emheap_stack_table *ledger, emheap_arena *arena, uint32_t node,
                                uint32_t heap);

// How many stacks have counted a block.
uint32_t emheap_stacks_in_use(const emheap_stack_table *ledger);

emheap_metrics emheap_heap_metrics(const emheap_stack_table *ledger, uint32_t heap);

// The stack's metrics, with its peak up to date.
emheap_metrics emheap_stack_metrics(const emheap_stack_table *ledger, uint32_t stack);

static inline emheap_stack_stats *emheap_stack_stats_at(const emheap_stack_table *ledger,
                                                        uint32_t stack) {
  return emheap_vector_item(&ledger->stacks, stack, sizeof(emheap_stack_stats));
}

static inline void emheap_heap_usage_add(emheap_heap_usage *level, int64_t bytes) {
  level->live += bytes;
  if (level->live > level->highest) {
    level->highest = level->live;
    if (level->live > level->peak) {
      level->peak = level->live;
      level->peak_epoch++;
    }
  }
}

// Before a stack changes, and before its heap moves.
static inline uint64_t *emheap_metrics_to_change(emheap_stack_stats *stack,
                                                 const emheap_heap_usage *heap) {
  if (stack->peak_epoch != heap->peak_epoch) {
    stack->peak_epoch = heap->peak_epoch;
    stack->counts.metrics[EMHEAP_PEAK_BYTES] = stack->counts.metrics[EMHEAP_LIVE_BYTES];
  }
  return stack->counts.metrics;
}

static inline void emheap_count_allocation(emheap_stack_stats *stack, const emheap_heap_usage *heap,
                                           emheap_weight weight) {
  uint64_t *metrics = emheap_metrics_to_change(stack, heap);
  metrics[EMHEAP_LIVE_BYTES] += weight.bytes;
  metrics[EMHEAP_LIVE_BLOCKS] += weight.blocks;
  metrics[EMHEAP_TOTAL_BYTES] += weight.bytes;
  metrics[EMHEAP_TOTAL_BLOCKS] += weight.blocks;
}

static inline void emheap_count_free(emheap_stack_stats *stack, const emheap_heap_usage *heap,
                                     emheap_weight weight, bool temporary) {
  uint64_t *metrics = emheap_metrics_to_change(stack, heap);
  metrics[EMHEAP_LIVE_BYTES] -= weight.bytes;
  metrics[EMHEAP_LIVE_BLOCKS] -= weight.blocks;
  metrics[EMHEAP_TEMPORARY_BLOCKS] += temporary ? weight.blocks : 0;
}

#endif
