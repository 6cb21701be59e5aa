// The live blocks, by address.
//
// Each 64 bytes of address space has a chain of the blocks that start there:
//
//     address 0x04010230 = region 1, page 0x001, granule 8, offset 0x30
//     regions[1][0x001][8] → {offset 0x30, 24 bytes, row 7} → {offset 0x08, 40 bytes, row 2}
//
// Neighbouring blocks share cache lines, no pattern of addresses can make a chain long, and nothing
// is ever rehashed. A block costs 20 bytes, and a 64 KB page costs 4 KB once a block starts in it.
// With 64-bit pointers they cost 32 bytes and 8 KB.
#ifndef EMHEAP_BLOCKS_H
#define EMHEAP_BLOCKS_H

#include "profile/ledger.h"

enum {
  EMHEAP_GRANULE_BITS = 6,
  EMHEAP_ADDRESS_PAGE_BITS = 16,
  EMHEAP_REGION_BITS = 26,
  EMHEAP_REGIONS = 256, // 16 GB, the most that a wasm memory can have
};

typedef struct emheap_block {
  struct emheap_block *next;
  emheap_ledger_row *row;
  uint32_t size_low;
  uint32_t serial_low;
  uint16_t serial_high;
  uint8_t size_high;
  uint8_t offset;
} emheap_block;

typedef emheap_block *emheap_chain;

typedef struct {
  emheap_arena *arena;
  emheap_chain spare;
  emheap_chain **regions[EMHEAP_REGIONS];
} emheap_blocks;

// The chain for an address, with a spare record to put in it. NULL when the arena has run out.
emheap_chain *emheap_blocks_make_room(emheap_blocks *blocks, uint64_t address);

static inline uint64_t emheap_block_size(const emheap_block *block) {
  return (sizeof(size_t) > 4 ? (uint64_t)block->size_high << 32 : 0) | block->size_low;
}

// Blocks are numbered in the order of their birth.
static inline uint64_t emheap_block_serial(const emheap_block *block) {
  return (uint64_t)block->serial_high << 32 | block->serial_low;
}

static inline uint32_t emheap_address_bits(uint64_t address, int from, int to) {
  return (uint32_t)(address >> from) & ((1U << (to - from)) - 1);
}

// NULL when no block has ever started in this page.
static inline emheap_chain *emheap_blocks_chain(const emheap_blocks *blocks, uint64_t address) {
  uint64_t region = address >> EMHEAP_REGION_BITS;
  emheap_chain **pages = region < EMHEAP_REGIONS ? blocks->regions[region] : NULL;
  emheap_chain *page = pages ? pages[emheap_address_bits(address, EMHEAP_ADDRESS_PAGE_BITS, EMHEAP_REGION_BITS)] : NULL;
  return page ? page + emheap_address_bits(address, EMHEAP_GRANULE_BITS, EMHEAP_ADDRESS_PAGE_BITS) : NULL;
}

// The link that holds the block at `address`, or the empty one at the chain's end.
static inline emheap_chain *emheap_link_to(emheap_chain *link, uint64_t address) {
  while (*link && (*link)->offset != emheap_address_bits(address, 0, EMHEAP_GRANULE_BITS)) {
    link = &(*link)->next;
  }
  return link;
}

static inline emheap_block *emheap_unlink_block(emheap_chain *link) {
  emheap_block *block = *link;
  *link = block->next;
  return block;
}

static inline void emheap_link_block(emheap_chain *link, emheap_block *block) {
  block->next = *link;
  *link = block;
}

// There must be a spare record.
static inline void emheap_blocks_insert(emheap_blocks *blocks, emheap_chain *chain, uint64_t address, uint64_t size, emheap_ledger_row *row, uint64_t serial) {
  emheap_block *block = emheap_unlink_block(&blocks->spare);
  *block = (emheap_block){.next = *chain,
                     .row = row,
                     .size_low = (uint32_t)size,
                     .serial_low = (uint32_t)serial,
                     .serial_high = (uint16_t)(serial >> 32),
                     .size_high = (uint8_t)(size >> 32),
                     .offset = (uint8_t)emheap_address_bits(address, 0, EMHEAP_GRANULE_BITS)};
  *chain = block;
}

#endif
