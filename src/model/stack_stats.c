#include "model/stack_stats.h"

const char *emheap_metric_name(emheap_metric metric) { return EMHEAP_METRIC_NAMES[metric]; }

uint32_t emheap_stack_table_add(emheap_stack_table *table, emheap_arena *arena, uint32_t node,
                                uint32_t heap) {
  uint32_t stack = table->stack_count + 1;
  if (!emheap_vector_reserve(&table->stacks, arena, stack + 1, sizeof(emheap_stack_stats))) {
    return 0;
  }
  *emheap_stack_stats_at(table, stack) =
      (emheap_stack_stats){.node = node, .id = stack, .heap = (uint8_t)heap};
  table->stack_count = stack;
  return stack;
}

emheap_metrics emheap_stack_metrics(const emheap_stack_table *table, uint32_t stack) {
  emheap_stack_stats copy = *emheap_stack_stats_at(table, stack);
  emheap_metrics_to_change(&copy, &table->heaps[copy.heap]);
  return copy.counts;
}

emheap_metrics emheap_heap_metrics(const emheap_stack_table *table, uint32_t heap) {
  emheap_metrics total = {0};
  for (uint32_t stack = 1; stack <= table->stack_count; stack++) {
    emheap_metrics counts = emheap_stack_metrics(table, stack);
    bool in_heap = emheap_stack_stats_at(table, stack)->heap == heap;
    for (int metric = 0; in_heap && metric < EMHEAP_METRIC_COUNT; metric++) {
      total.metrics[metric] += counts.metrics[metric];
    }
  }
  return total;
}

uint32_t emheap_stacks_in_use(const emheap_stack_table *table) {
  uint32_t count = 0;
  for (uint32_t stack = 1; stack <= table->stack_count; stack++) {
    count += emheap_stack_stats_at(table, stack)->counts.metrics[EMHEAP_TOTAL_BLOCKS] > 0;
  }
  return count;
}
