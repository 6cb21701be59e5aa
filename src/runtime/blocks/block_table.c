#include "runtime/blocks/block_table.h"

#include "runtime/threads/lock.h"

enum {
  PAGES_IN_REGION = 1 << (EMHEAP_REGION_BITS - EMHEAP_ADDRESS_PAGE_BITS),
  ENTRIES_AT_ONCE = 256,
};

static void add_page(emheap_block_table *table, uint64_t address) {
  emheap_address_page ***region = &table->regions[emheap_region_of(address)];
  if (!*region) {
    *region =
        (emheap_address_page **)emheap_arena_take(table->arena, PAGES_IN_REGION * sizeof **region);
  }
  if (*region) {
    (*region)[emheap_address_bits(address, EMHEAP_ADDRESS_PAGE_BITS, EMHEAP_REGION_BITS)] =
        emheap_arena_take(table->arena, sizeof(emheap_address_page));
  }
}

emheap_address_page *emheap_block_table_reserve(emheap_block_table *table, uint64_t address) {
  emheap_address_page *page = emheap_page_of(table, address);
  if ((!page || !emheap_has_entry_for(table, page, address)) &&
      emheap_region_of(address) < EMHEAP_REGIONS) {
    if (!emheap_lock()) {
      return NULL;
    }
    if (table->unused == table->unused_end) {
      table->unused = emheap_arena_take(table->arena, ENTRIES_AT_ONCE * sizeof(emheap_block_entry));
      table->unused_end = table->unused ? table->unused + ENTRIES_AT_ONCE : NULL;
    }
    if (!page && table->unused) {
      add_page(table, address);
    }
    emheap_unlock();
    page = emheap_page_of(table, address);
  }
  return page && emheap_has_entry_for(table, page, address) ? page : NULL;
}

static uint64_t newest_in(emheap_chain chain, uint64_t newest) {
  for (; chain; chain = chain->next) {
    newest = emheap_block_serial(chain) > newest ? emheap_block_serial(chain) : newest;
  }
  return newest;
}

// A freed block's entry keeps its serial on the free list, until a newer block there takes it.
uint64_t emheap_newest_serial_near(const emheap_block_table *table, uint64_t address) {
  emheap_address_page *page = emheap_page_of(table, address);
  if (!page) {
    return 0;
  }
  uint64_t newest = newest_in(*emheap_free_list_in(page, address), 0);
  uint64_t start = address >> EMHEAP_FREE_LIST_BITS << EMHEAP_FREE_LIST_BITS;
  for (uint64_t at = 0; at < 1U << EMHEAP_FREE_LIST_BITS; at += 1U << EMHEAP_GRANULE_BITS) {
    newest = newest_in(*emheap_chain_in(page, start + at), newest);
  }
  return newest;
}
