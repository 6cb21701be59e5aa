#include "runtime/inspect/block_index.h"

enum { ZONE_BITS = 10 };

// An empty block still has an address to be found by.
static uintptr_t end_of(emheap_live_block block) {
  return block.address + block.size + !block.size;
}

bool emheap_index_blocks(emheap_block_index *index) {
  *index = (emheap_block_index){0};
  emheap_block_order order = emheap_order_blocks();
  for (emheap_live_block block; (block = emheap_next_block(&order)).address; index->count++) {
    index->lowest = index->count ? index->lowest : block.address;
    index->span = end_of(block) - index->lowest;
  }
  uint32_t zones = (uint32_t)(index->span >> ZONE_BITS) + 2;
  bool has_room = emheap_js_scratch_make(EMHEAP_FIRST_IN_ZONE, zones);
  for (emheap_scratch array = EMHEAP_STARTS; array <= EMHEAP_CLASSES; array++) {
    has_room = has_room && emheap_js_scratch_make(array, index->count);
  }
  order = emheap_order_blocks();
  for (uint32_t i = 0, zone = 0; has_room && i <= index->count; i++) {
    emheap_live_block block = emheap_next_block(&order);
    for (; zone < zones && (!block.address || zone <= (block.address - index->lowest) >> ZONE_BITS);
         zone++) {
      emheap_js_scratch_set(EMHEAP_FIRST_IN_ZONE, zone, i);
    }
    if (block.address) {
      emheap_js_scratch_set(EMHEAP_STARTS, i, (double)block.address);
      emheap_js_scratch_set(EMHEAP_ENDS, i, (double)end_of(block));
    }
  }
  return has_room;
}

uint32_t emheap_search_blocks(const emheap_block_index *index, uintptr_t address) {
  uint32_t zone = (uint32_t)((address - index->lowest) >> ZONE_BITS);
  uint32_t low = (uint32_t)emheap_scratch_at(EMHEAP_FIRST_IN_ZONE, zone);
  for (uint32_t high = (uint32_t)emheap_scratch_at(EMHEAP_FIRST_IN_ZONE, zone + 1); low < high;) {
    uint32_t middle = low + (high - low) / 2;
    if (emheap_scratch_at(EMHEAP_STARTS, middle) <= address) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return address < emheap_scratch_at(EMHEAP_ENDS, low - 1) ? low - 1 : EMHEAP_NO_BLOCK;
}
