#include "track/blocks.h"

#include "track/lock.h"

enum {
  PAGES_IN_REGION = 1 << (EMHEAP_REGION_BITS - EMHEAP_ADDRESS_PAGE_BITS),
  RECORDS_AT_ONCE = 256,
};

static void add_page(emheap_blocks *blocks, uint64_t address) {
  emheap_address_page ***region = &blocks->regions[address >> EMHEAP_REGION_BITS];
  if (!*region) {
    *region =
        (emheap_address_page **)emheap_arena_take(blocks->arena, PAGES_IN_REGION * sizeof **region);
  }
  if (*region) {
    (*region)[emheap_address_bits(address, EMHEAP_ADDRESS_PAGE_BITS, EMHEAP_REGION_BITS)] =
        emheap_arena_take(blocks->arena, sizeof(emheap_address_page));
  }
}

emheap_address_page *emheap_blocks_make_room(emheap_blocks *blocks, uint64_t address) {
  emheap_address_page *page = emheap_page_of(blocks, address);
  if ((!page || !emheap_has_record_for(blocks, page, address)) &&
      address >> EMHEAP_REGION_BITS < EMHEAP_REGIONS) {
    emheap_lock();
    if (blocks->fresh == blocks->fresh_end) {
      blocks->fresh = emheap_arena_take(blocks->arena, RECORDS_AT_ONCE * sizeof(emheap_block));
      blocks->fresh_end = blocks->fresh ? blocks->fresh + RECORDS_AT_ONCE : NULL;
    }
    if (!page && blocks->fresh) {
      add_page(blocks, address);
    }
    emheap_unlock();
    page = emheap_page_of(blocks, address);
  }
  return page && emheap_has_record_for(blocks, page, address) ? page : NULL;
}
