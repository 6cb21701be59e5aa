#include "runtime/blocks/live_heap.h"

#include "model/features.h"

// A shard's batch may reach one part in BATCHES_IN_PEAK of the peak, or SMALLEST_BATCH bytes. That
// bounds the error in malloc's peak.
enum { SMALLEST_BATCH = 4096, BATCHES_IN_PEAK = 1024 };

// A sparse table's granule is at most one part in this of the mean distance between samples.
enum { GRANULES_PER_SAMPLE = 8 };

void emheap_live_init(emheap_live_heap *heap, emheap_profile *profile, uint32_t number,
                      uint32_t shard) {
  *heap = (emheap_live_heap){.profile = profile,
                             .usage = &profile->stacks.heaps[number],
                             .number = number,
                             .sample_interval = number == 0 ? profile->sample_interval : 0,
                             .serial = profile->ages.last_mark_serial + shard,
                             .blocks.arena = profile->arena};
  uint64_t granules = heap->sample_interval / GRANULES_PER_SAMPLE >> EMHEAP_GRANULE_BITS;
  while (granules >> (heap->blocks.shift + 1) && heap->blocks.shift < EMHEAP_MOST_SHIFT) {
    heap->blocks.shift++;
  }
}

void emheap_live_flush(emheap_live_heap *heap) {
  emheap_heap_usage_add(heap->usage, heap->batched_bytes);
  heap->batched_bytes = 0;
  if (heap->number == 0) {
    int64_t share = heap->usage->peak / BATCHES_IN_PEAK;
    heap->batch_limit = share > SMALLEST_BATCH ? share : SMALLEST_BATCH;
  }
}

static emheap_weight weight_of(const emheap_live_heap *heap, uint64_t size) {
  return heap->sample_interval ? emheap_sample_weight(size, heap->sample_interval)
                               : (emheap_weight){size, 1};
}

void emheap_live_free(emheap_live_heap *heap, uint64_t address, emheap_block_entry *entry,
                      uint64_t latest_serial) {
  emheap_profile *profile = heap->profile;
  emheap_weight weight = weight_of(heap, emheap_block_size(entry));
  if (!EMHEAP_MINIMAL && emheap_block_serial(entry) <= profile->ages.last_mark_serial &&
      emheap_lock()) {
    emheap_ages_note_death(&profile->ages, profile->arena, entry->stack->id,
                           emheap_block_serial(entry), weight);
    emheap_unlock();
  }
  if (heap->filter) {
    emheap_filter_add(heap->filter, address, -1);
  }
  address = emheap_table_address(&heap->blocks, address);
  emheap_chain *free_list = emheap_free_list_in(emheap_page_of(&heap->blocks, address), address);
  emheap_live_release(heap, heap->usage, free_list, entry, latest_serial, weight);
}

emheap_add_result emheap_live_add(emheap_live_heap *heap, uint64_t address, uint64_t size,
                                  emheap_stack_stats *stack) {
  emheap_block_entry *stale = emheap_live_detach(heap, address);
  if (stale) {
    emheap_live_free(heap, address, stale, heap->serial);
  }
  uint64_t in_table = emheap_table_address(&heap->blocks, address);
  bool fits = stack && emheap_size_class(size) < EMHEAP_SIZE_CLASSES;
  emheap_address_page *page = fits ? emheap_block_table_reserve(&heap->blocks, in_table) : NULL;
  if (page) {
    emheap_live_insert(heap, heap->usage, page, in_table, size, stack, weight_of(heap, size));
    if (heap->filter) {
      emheap_filter_add(heap->filter, address, 1);
    }
    return stale ? EMHEAP_REPLACED : EMHEAP_ADDED;
  }
  heap->serial += EMHEAP_SHARDS;
  if (emheap_lock()) {
    heap->profile->untracked_blocks++;
    heap->profile->untracked_bytes += size;
    emheap_unlock();
  }
  return EMHEAP_UNTRACKED;
}
