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

static emheap_weight weight_of(const emheap_live_heap *heap, uint64_t size) {
  return heap->sample_interval ? emheap_sample_weight(size, heap->sample_interval)
                               : (emheap_weight){size, 1};
}

void emheap_live_retire(emheap_live_heap *heap, uint64_t address, emheap_block *block,
                        uint64_t latest) {
  emheap_profile *profile = heap->profile;
  emheap_weight weight = weight_of(heap, emheap_block_size(block));
  if (emheap_block_serial(block) <= profile->ages.marked) {
    emheap_lock();
    emheap_ages_note_death(&profile->ages, profile->arena, block->row->number,
                           emheap_block_serial(block), weight);
    emheap_unlock();
  }
  emheap_chain *spares = emheap_spares_in(emheap_page_of(&heap->blocks, address), address);
  emheap_live_leave(heap, heap->level, spares, block, latest, weight);
}

emheap_addition emheap_live_add(emheap_live_heap *heap, uint64_t address, uint64_t size,
                                emheap_ledger_row *row) {
  emheap_block *stale = emheap_live_detach(heap, address);
  if (stale) {
    emheap_live_retire(heap, address, stale, heap->serial);
  }
  bool fits = row && emheap_size_class(size) < EMHEAP_SIZE_CLASSES;
  emheap_address_page *page = fits ? emheap_blocks_make_room(&heap->blocks, address) : NULL;
  if (page) {
    emheap_live_enter(heap, heap->level, page, address, size, row, weight_of(heap, size));
    return stale ? EMHEAP_REPLACED : EMHEAP_ADDED;
  }
  heap->serial += EMHEAP_SHARDS;
  emheap_lock();
  heap->profile->untracked_blocks++;
  heap->profile->untracked_bytes += size;
  emheap_unlock();
  return EMHEAP_UNTRACKED;
}
