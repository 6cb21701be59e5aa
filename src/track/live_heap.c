#include "track/live_heap.h"

// Each shard may hold back this much of malloc's level, which bounds the error in the peak.
enum { LEAST_SLACK = 4096, PEAK_OVER_SLACK = 1024 };

void emheap_live_init(emheap_live_heap *heap, emheap_profile *profile, uint32_t number,
                      uint32_t shard) {
  *heap = (emheap_live_heap){.profile = profile,
                             .level = &profile->ledger.heaps[number],
                             .number = number,
                             .sample_interval = number == 0 ? profile->sample_interval : 0,
                             .serial = profile->ages.marked + shard,
                             .blocks.arena = profile->arena};
}

void emheap_live_report(emheap_live_heap *heap) {
  emheap_level_move(heap->level, heap->unreported);
  heap->unreported = 0;
  if (heap->number == 0) {
    int64_t share = heap->level->peak / PEAK_OVER_SLACK;
    heap->slack = share > LEAST_SLACK ? share : LEAST_SLACK;
  }
}

emheap_addition emheap_live_miss(emheap_live_heap *heap, uint64_t size) {
  emheap_lock();
  heap->profile->untracked_blocks++;
  heap->profile->untracked_bytes += size;
  emheap_unlock();
  return EMHEAP_UNTRACKED;
}

void emheap_live_note_death(emheap_live_heap *heap, const emheap_block *block) {
  emheap_profile *profile = heap->profile;
  emheap_lock();
  emheap_ages_note_death(&profile->ages, profile->arena, block->row, emheap_block_serial(block),
                         emheap_live_weight(heap, emheap_block_size(block)));
  emheap_unlock();
}
