#include "runtime/state/state.h"

emheap_shared_state emheap_state;
emheap_address_filter emheap_filters[EMHEAP_SHARDS];

uint64_t emheap_microseconds(void) {
  static uint64_t latest;
  double elapsed = 1000 * (emheap_js_now() - emheap_state.start_time);
  latest = elapsed > (double)latest ? (uint64_t)elapsed : latest;
  return latest;
}

// Batching can hide a peak that has passed, but the live bytes must never show above the peak. If
// they do, this moment becomes the peak.
static void flush_batches(void) {
  emheap_live_heap *first = &emheap_state.shards[0].heap;
  for (uint32_t shard = 1; shard < EMHEAP_SHARDS; shard++) {
    first->batched_bytes += emheap_state.shards[shard].heap.batched_bytes;
    emheap_state.shards[shard].heap.batched_bytes = 0;
  }
  emheap_live_flush(first);
  emheap_metrics totals = emheap_heap_metrics(&emheap_state.profile.stacks, 0);
  emheap_heap_usage *usage = emheap_malloc_usage();
  usage->peak_epoch += (uint64_t)usage->live > totals.metrics[EMHEAP_PEAK_BYTES];
}

static void unlock_shards(uint32_t count) {
  for (uint32_t shard = 0; shard < count; shard++) {
    emheap_unlock_shard(shard);
  }
}

bool emheap_lock_all(void) {
  uint32_t count = 0;
  while (count < EMHEAP_SHARDS && emheap_lock_shard(count)) {
    count++;
  }
  if (count < EMHEAP_SHARDS || !emheap_lock()) {
    unlock_shards(count);
    return false;
  }
  if (EMHEAP_SHARDS > 1) {
    flush_batches();
    emheap_state.profile.interrupted = emheap_lock_was_abandoned;
  }
  return true;
}

void emheap_unlock_all(void) {
  emheap_unlock();
  unlock_shards(EMHEAP_SHARDS);
}
