// The stack table, which keeps six metrics for each stack that has allocated. A heap's metrics are
// the sums of its stacks'. Heap 0 is malloc's. In this example, blocks are in parentheses:
//
//     A allocates 100, B allocates 50, A frees its block, B allocates 20 and frees that again
//
//              live       total      peak   temporary
//     A        0 (0)      100 (1)    100    0
//     B        50 (1)     70 (2)     50     1
//     heap     50 (1)     170 (3)    150    1
//
// A stack's peak is its live bytes at the moment the heap was largest. Copying every stack's live
// bytes at each new peak would be slow, so a stack catches up just before it next changes: if the
// heap has had a new peak since the stack last changed, then the stack still holds what it held
// then.
#ifndef EMHEAP_MODEL_STACK_STATS_H
#define EMHEAP_MODEL_STACK_STATS_H

#include "base/vector.h"

// The order is part of the recording format.
typedef enum {
  EMHEAP_LIVE_BYTES,
  EMHEAP_LIVE_BLOCKS,
  EMHEAP_TOTAL_BYTES, // ever allocated
  EMHEAP_TOTAL_BLOCKS,
  EMHEAP_PEAK_BYTES,
  EMHEAP_TEMPORARY_BLOCKS, // freed with no other allocation in between
  EMHEAP_METRIC_COUNT
} emheap_metric;

// The names that users know. They are in a header so that JavaScript's list can be derived from
// them.
static const char *const EMHEAP_METRIC_NAMES[EMHEAP_METRIC_COUNT] = {
    [EMHEAP_LIVE_BYTES] = "live-bytes",   [EMHEAP_LIVE_BLOCKS] = "live-blocks",
    [EMHEAP_TOTAL_BYTES] = "total-bytes", [EMHEAP_TOTAL_BLOCKS] = "total-blocks",
    [EMHEAP_PEAK_BYTES] = "peak-bytes",   [EMHEAP_TEMPORARY_BLOCKS] = "temporary-blocks",
};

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
  emheap_metrics counts; // The peak may be out of date: read it with emheap_stack_metrics.
  uint32_t peak_epoch;   // its heap's, when this stack last changed
  uint32_t node;         // in the call tree
  uint32_t id;
  uint8_t heap;
  uint8_t shard; // that holds this stack's blocks, and whose lock guards `counts`
} emheap_stack_stats;

// What one block counts for. A sampled block stands for others too.
typedef struct {
  uint64_t bytes;
  uint64_t blocks;
} emheap_weight;

enum { EMHEAP_MAX_HEAPS = 32 };

typedef struct {
  emheap_heap_usage heaps[EMHEAP_MAX_HEAPS];
  emheap_vector stacks; // emheap_stack_stats, by id. Item 0 is unused, so that 0 can mean "none".
  uint32_t stack_count; // and so the highest id
} emheap_stack_table;

// The name that users know the metric by, such as "live-bytes".
const char *emheap_metric_name(emheap_metric metric);

// The other metrics count blocks.
static inline bool emheap_metric_is_bytes(emheap_metric metric) {
  return metric == EMHEAP_LIVE_BYTES || metric == EMHEAP_TOTAL_BYTES || metric == EMHEAP_PEAK_BYTES;
}

// Whether the metric counts what has happened, and so never falls. The others describe one moment.
static inline bool emheap_metric_only_rises(emheap_metric metric) {
  return metric == EMHEAP_TOTAL_BYTES || metric == EMHEAP_TOTAL_BLOCKS ||
         metric == EMHEAP_TEMPORARY_BLOCKS;
}

// Adds a stack for `node`, and returns its id. 0 when the arena has run out.
uint32_t emheap_stack_table_add(emheap_stack_table *table, emheap_arena *arena, uint32_t node,
                                uint32_t heap);

// How many stacks have counted a block.
uint32_t emheap_stacks_in_use(const emheap_stack_table *table);

// The sums over a heap's stacks. This reads the whole table.
emheap_metrics emheap_heap_metrics(const emheap_stack_table *table, uint32_t heap);

// The stack's metrics, with its peak up to date.
emheap_metrics emheap_stack_metrics(const emheap_stack_table *table, uint32_t stack);

// The statistics of the stack with this id. They never move, so the pointer stays valid.
static inline emheap_stack_stats *emheap_stack_stats_at(const emheap_stack_table *table,
                                                        uint32_t stack) {
  return emheap_vector_item(&table->stacks, stack, sizeof(emheap_stack_stats));
}

// Call after counting the allocation or free in its stack. `bytes` is negative for a free.
static inline void emheap_heap_usage_add(emheap_heap_usage *usage, int64_t bytes) {
  usage->live += bytes;
  if (usage->live > usage->highest) {
    usage->highest = usage->live;
    if (usage->live > usage->peak) {
      usage->peak = usage->live;
      usage->peak_epoch++;
    }
  }
}

// Brings the stack's peak up to date, and returns its metrics for the caller to change. Call before
// the same change is added to the heap's usage.
static inline uint64_t *emheap_metrics_to_change(emheap_stack_stats *stack,
                                                 const emheap_heap_usage *heap) {
  if (stack->peak_epoch != heap->peak_epoch) {
    stack->peak_epoch = heap->peak_epoch;
    stack->counts.metrics[EMHEAP_PEAK_BYTES] = stack->counts.metrics[EMHEAP_LIVE_BYTES];
  }
  return stack->counts.metrics;
}

// These two count a block in its stack. The caller then calls emheap_heap_usage_add.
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
