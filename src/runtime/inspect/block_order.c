#include "runtime/inspect/block_order.h"

#include "runtime/state/program_break.h"

// The next multiple of 2^bits.
static uint64_t start_of_next(uint64_t address, int bits) {
  return ((address >> bits) + 1) << bits;
}

static const emheap_block_entry *lowest_in_chain(const emheap_block_entry *block,
                                                 uint32_t least_offset) {
  const emheap_block_entry *lowest = NULL;
  for (; block; block = block->next) {
    if (emheap_block_offset(block) >= least_offset &&
        (!lowest || emheap_block_offset(block) < emheap_block_offset(lowest))) {
      lowest = block;
    }
  }
  return lowest;
}

// The first block of the table at a higher address.
static emheap_live_block emheap_block_after(const emheap_block_table *table, uintptr_t address) {
  for (uint64_t at = (uint64_t)address + 1; at >> EMHEAP_REGION_BITS < EMHEAP_REGIONS;) {
    emheap_address_page *page = emheap_page_of(table, at);
    if (!page) {
      at = start_of_next(at, table->regions[at >> EMHEAP_REGION_BITS] ? EMHEAP_ADDRESS_PAGE_BITS
                                                                      : EMHEAP_REGION_BITS);
      continue;
    }
    for (uint64_t end = start_of_next(at, EMHEAP_ADDRESS_PAGE_BITS); at < end;
         at = start_of_next(at, EMHEAP_GRANULE_BITS)) {
      uint32_t offset = emheap_address_bits(at, 0, EMHEAP_GRANULE_BITS);
      const emheap_block_entry *block = lowest_in_chain(*emheap_chain_in(page, at), offset);
      if (block) {
        return (emheap_live_block){(uintptr_t)(at - offset + emheap_block_offset(block)),
                                   (size_t)emheap_block_size(block), block->stack->id,
                                   emheap_block_serial(block)};
      }
    }
  }
  return (emheap_live_block){0};
}

emheap_block_order emheap_order_blocks(void) {
  emheap_block_order order;
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    order.next[shard] = emheap_block_after(&emheap_state.shards[shard].heap.blocks, 0);
  }
  return order;
}

emheap_live_block emheap_next_block(emheap_block_order *order) {
  uint32_t first = 0;
  for (uint32_t shard = 1; shard < EMHEAP_SHARDS; shard++) {
    // Subtracting 1 puts a shard that has run out last.
    first = order->next[shard].address - 1 < order->next[first].address - 1 ? shard : first;
  }
  emheap_live_block block = order->next[first];
  if (block.address) {
    order->next[first] = emheap_block_after(&emheap_state.shards[first].heap.blocks, block.address);
  }
  if (EMHEAP_SHARDS > 1 && block.address >> EMHEAP_ADDRESS_PAGE_BITS !=
                               order->next[first].address >> EMHEAP_ADDRESS_PAGE_BITS) {
    emheap_heartbeat();
  }
  return block;
}

emheap_live_block emheap_sbrk_block_after(uintptr_t address) {
  int heap = emheap_break.app_heap;
  return heap > 0 ? emheap_block_after(&emheap_state.custom_heaps[heap]->blocks, address)
                  : (emheap_live_block){0};
}
