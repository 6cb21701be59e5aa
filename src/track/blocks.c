#include "track/blocks.h"

#include "track/lock.h"

enum {
  PAGES_IN_REGION = 1 << (EMHEAP_REGION_BITS - EMHEAP_ADDRESS_PAGE_BITS),
  CHAINS_IN_PAGE = 1 << (EMHEAP_ADDRESS_PAGE_BITS - EMHEAP_GRANULE_BITS),
};

enum { RECORDS_AT_ONCE = 256 };

static void add_page(emheap_blocks *blocks, uint64_t address) {
  emheap_chain ***region = &blocks->regions[address >> EMHEAP_REGION_BITS];
  if (!*region) {
    *region = (emheap_chain **)emheap_arena_take(blocks->arena, PAGES_IN_REGION * sizeof **region);
  }
  if (*region) {
    (*region)[emheap_address_bits(address, EMHEAP_ADDRESS_PAGE_BITS, EMHEAP_REGION_BITS)] =
        (emheap_chain *)emheap_arena_take(blocks->arena, CHAINS_IN_PAGE * sizeof(emheap_chain));
  }
}

static void add_records(emheap_blocks *blocks) {
  emheap_block *records = emheap_arena_take(blocks->arena, RECORDS_AT_ONCE * sizeof *records);
  for (int i = RECORDS_AT_ONCE; records && i-- > 0;) {
    emheap_link_block(&blocks->spare, &records[i]);
  }
}

emheap_chain *emheap_blocks_make_room(emheap_blocks *blocks, uint64_t address) {
  bool has_page = emheap_blocks_chain(blocks, address) != NULL;
  if ((!has_page || !blocks->spare) && address >> EMHEAP_REGION_BITS < EMHEAP_REGIONS) {
    emheap_lock();
    if (!blocks->spare) {
      add_records(blocks);
    }
    if (!has_page && blocks->spare) {
      add_page(blocks, address);
    }
    emheap_unlock();
  }
  return blocks->spare ? emheap_blocks_chain(blocks, address) : NULL;
}
