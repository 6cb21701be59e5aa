#include "track/blocks.h"

#include "track/lock.h"

enum {
  PAGES_IN_REGION = 1 << (EMHEAP_REGION_BITS - EMHEAP_ADDRESS_PAGE_BITS),
  CHAINS_IN_PAGE = 1 << (EMHEAP_ADDRESS_PAGE_BITS - EMHEAP_GRANULE_BITS),
};

uint32_t *emheap_blocks_add_chain(emheap_blocks *blocks, uint64_t address) {
  if (address >> EMHEAP_REGION_BITS >= EMHEAP_REGIONS) {
    return NULL;
  }
  uint32_t ***region = &blocks->regions[address >> EMHEAP_REGION_BITS];
  emheap_lock();
  if (!*region) {
    *region = (uint32_t **)emheap_arena_take(blocks->arena, PAGES_IN_REGION * sizeof **region);
  }
  if (*region) {
    (*region)[emheap_address_bits(address, EMHEAP_ADDRESS_PAGE_BITS, EMHEAP_REGION_BITS)] =
        emheap_arena_take(blocks->arena, CHAINS_IN_PAGE * sizeof(uint32_t));
  }
  emheap_unlock();
  return emheap_blocks_find_chain(blocks, address);
}

uint32_t emheap_blocks_add_record(emheap_blocks *blocks) {
  uint32_t id = blocks->record_count + 1;
  if (id == 1 || id % EMHEAP_PAGE_ITEMS == 0) {
    emheap_lock();
    bool has_room =
        emheap_vector_reserve(&blocks->records, blocks->arena, id + 1, sizeof(emheap_block));
    emheap_unlock();
    if (!has_room) {
      return 0;
    }
  }
  blocks->record_count = id;
  return id;
}
