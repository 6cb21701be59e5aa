#include "runtime/inspect/stats.h"

#include "recording/counters.h"
#include "runtime/host/imports.h"
#include "runtime/inspect/allocator_heap.h"
#include "runtime/inspect/c_stack.h"
#include "runtime/state/state.h"

void emheap_read_table_stats(emheap_stats *stats) {
  emheap_read_profile_stats(&emheap_state.profile, stats);
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    stats->realloc_calls += emheap_state.shards[shard].realloc_calls;
  }
  stats->stack_mismatches = emheap_state.stack_mismatches;
  stats->profiler_bytes = emheap_state.arena.used;
  stats->misuses = emheap_state.misuses;
}

void emheap_read_memory_stats(emheap_stats *stats) {
  bool walk_heap = emheap_js_option(EMHEAP_OPTION_CAN_WALK_HEAP) != 0;
  emheap_allocator_usage heap = walk_heap ? emheap_measure_heap() : (emheap_allocator_usage){0};
  stats->sbrk_value = emheap_program_break();
  stats->memory_bytes = emheap_memory_size();
  stats->heap_bytes = heap.taken;
  stats->free_bytes = walk_heap ? heap.free + stats->memory_bytes - stats->sbrk_value : 0;
  emheap_read_stack_stats(stats);
}

bool emheap_read_all_stats(emheap_stats *stats, size_t size) {
  emheap_stats all = {0};
  emheap_read_memory_stats(&all);
  if (!emheap_lock_all()) {
    return false;
  }
  emheap_read_table_stats(&all);
  emheap_unlock_all();
  memcpy(stats, &all, size < sizeof all ? size : sizeof all);
  return true;
}
