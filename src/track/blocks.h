// The live blocks, by address.
//
// Each 64 bytes of address space has a chain of the blocks that start there:
//
//     address 0x04010230 = region 1, page 0x001, granule 8, offset 0x30
//     regions[1][0x001][8] → {offset 0x30, 24 bytes, row 7} → {offset 0x08, 40 bytes, row 2}
//
// Neighbouring blocks share cache lines, no pattern of addresses can make a chain long, and nothing
// is ever rehashed. A block costs 20 bytes, and a 64 KB page costs 4 KB once a block starts in it.
#ifndef EMHEAP_BLOCKS_H
#define EMHEAP_BLOCKS_H

#include "profile/vector.h"

enum {
  EMHEAP_GRANULE_BITS = 6,
  EMHEAP_ADDRESS_PAGE_BITS = 16,
  EMHEAP_REGION_BITS = 26,
  EMHEAP_REGIONS = 256, // 16 GB, the most that a wasm memory can have
};

typedef struct {
  uint32_t next;
  uint32_t row; // in the ledger
  uint32_t size_low;
  uint32_t serial_low;
  uint16_t serial_high;
  uint8_t size_high;
  uint8_t offset;
} emheap_block;

typedef struct {
  emheap_arena *arena;
  emheap_vector records; // Record 0 is unused, so that 0 can mean "none".
  uint32_t record_count;
  uint32_t first_free;
  uint32_t **regions[EMHEAP_REGIONS];
} emheap_blocks;

uint32_t *emheap_blocks_add_chain(emheap_blocks *blocks, uint64_t address);
uint32_t emheap_blocks_add_record(emheap_blocks *blocks);

static inline emheap_block *emheap_block_at(const emheap_blocks *blocks, uint32_t id) {
  return emheap_vector_item(&blocks->records, id, sizeof(emheap_block));
}

static inline uint64_t emheap_block_size(const emheap_block *block) {
  return (uint64_t)block->size_high << 32 | block->size_low;
}

// Blocks are numbered in the order of their birth.
static inline uint64_t emheap_block_serial(const emheap_block *block) {
  return (uint64_t)block->serial_high << 32 | block->serial_low;
}

static inline uint32_t emheap_address_bits(uint64_t address, int from, int to) {
  return (uint32_t)(address >> from) & ((1U << (to - from)) - 1);
}

// NULL when no block has ever started in this page.
static inline uint32_t *emheap_blocks_find_chain(const emheap_blocks *blocks, uint64_t address) {
  uint64_t region = address >> EMHEAP_REGION_BITS;
  uint32_t **pages = region < EMHEAP_REGIONS ? blocks->regions[region] : NULL;
  if (!pages) {
    return NULL;
  }
  uint32_t *page =
      pages[emheap_address_bits(address, EMHEAP_ADDRESS_PAGE_BITS, EMHEAP_REGION_BITS)];
  return page ? page + emheap_address_bits(address, EMHEAP_GRANULE_BITS, EMHEAP_ADDRESS_PAGE_BITS)
              : NULL;
}

// NULL when the arena has run out.
static inline uint32_t *emheap_blocks_chain(emheap_blocks *blocks, uint64_t address) {
  uint32_t *chain = emheap_blocks_find_chain(blocks, address);
  return chain ? chain : emheap_blocks_add_chain(blocks, address);
}

// Takes the block at `address` out of its chain, and returns its record or 0. The record stays in
// use until it is linked again or released.
static inline uint32_t emheap_blocks_unlink(emheap_blocks *blocks, uint32_t *chain,
                                            uint64_t address) {
  uint32_t offset = emheap_address_bits(address, 0, EMHEAP_GRANULE_BITS);
  for (uint32_t id = *chain; id; id = *chain) {
    emheap_block *block = emheap_block_at(blocks, id);
    if (block->offset == offset) {
      *chain = block->next;
      return id;
    }
    chain = &block->next;
  }
  return 0;
}

static inline void emheap_blocks_link(emheap_blocks *blocks, uint32_t *chain, uint32_t id) {
  emheap_block_at(blocks, id)->next = *chain;
  *chain = id;
}

static inline void emheap_blocks_release(emheap_blocks *blocks, uint32_t id) {
  emheap_blocks_link(blocks, &blocks->first_free, id);
}

// False when the arena has run out.
static inline bool emheap_blocks_insert(emheap_blocks *blocks, uint32_t *chain, uint64_t address,
                                        uint64_t size, uint32_t row, uint64_t serial) {
  uint32_t id = blocks->first_free;
  if (id) {
    blocks->first_free = emheap_block_at(blocks, id)->next;
  } else if (!(id = emheap_blocks_add_record(blocks))) {
    return false;
  }
  *emheap_block_at(blocks, id) =
      (emheap_block){.next = *chain,
                     .row = row,
                     .size_low = (uint32_t)size,
                     .serial_low = (uint32_t)serial,
                     .serial_high = (uint16_t)(serial >> 32),
                     .size_high = (uint8_t)(size >> 32),
                     .offset = (uint8_t)emheap_address_bits(address, 0, EMHEAP_GRANULE_BITS)};
  *chain = id;
  return true;
}

#endif
