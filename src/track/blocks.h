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
//
// A freed record is used again only for the same 4 KB of addresses. One list for all would scatter
// neighbours' records, and then cache misses cost more than everything else together.
#ifndef EMHEAP_BLOCKS_H
#define EMHEAP_BLOCKS_H

#include "profile/ledger.h"

enum {
  EMHEAP_GRANULE_BITS = 6,
  EMHEAP_NEIGHBOURHOOD_BITS = 12,
  EMHEAP_ADDRESS_PAGE_BITS = 16,
  EMHEAP_REGION_BITS = 26,
  EMHEAP_REGIONS = 256, // 16 GB, the most that a wasm memory can have
};

typedef struct __attribute__((packed, aligned(sizeof(void *)))) emheap_block {
  struct emheap_block *next;
  emheap_ledger_row *row;
  uint64_t tag; // from the top: 48 bits of serial, 8 more of the size, and the offset
  uint32_t size_low;
} emheap_block;

typedef emheap_block *emheap_chain;

typedef struct {
  emheap_chain spares[1 << (EMHEAP_ADDRESS_PAGE_BITS - EMHEAP_NEIGHBOURHOOD_BITS)];
  emheap_chain chains[1 << (EMHEAP_ADDRESS_PAGE_BITS - EMHEAP_GRANULE_BITS)];
} emheap_address_page;

typedef struct {
  emheap_arena *arena;
  emheap_block *fresh; // records that have never been used
  emheap_block *fresh_end;
  emheap_address_page **regions[EMHEAP_REGIONS];
} emheap_blocks;

// The page for an address, with room for a block there. NULL when the arena has run out.
emheap_address_page *emheap_blocks_make_room(emheap_blocks *blocks, uint64_t address);

static inline uint64_t emheap_block_size(const emheap_block *block) {
  return (sizeof(size_t) > 4 ? (block->tag & 0xff00) << 24 : 0) | block->size_low;
}

// Blocks are numbered in the order of their birth.
static inline uint64_t emheap_block_serial(const emheap_block *block) { return block->tag >> 16; }

static inline uint32_t emheap_block_offset(const emheap_block *block) {
  return (uint8_t)block->tag;
}

static inline uint32_t emheap_address_bits(uint64_t address, int from, int to) {
  return (uint32_t)(address >> from) & ((1U << (to - from)) - 1);
}

// NULL when no block has ever started in this page.
static inline emheap_address_page *emheap_page_of(const emheap_blocks *blocks, uint64_t address) {
  uint64_t region = address >> EMHEAP_REGION_BITS;
  emheap_address_page **pages = region < EMHEAP_REGIONS ? blocks->regions[region] : NULL;
  return pages ? pages[emheap_address_bits(address, EMHEAP_ADDRESS_PAGE_BITS, EMHEAP_REGION_BITS)]
               : NULL;
}

static inline emheap_chain *emheap_chain_in(emheap_address_page *page, uint64_t address) {
  return &page->chains[emheap_address_bits(address, EMHEAP_GRANULE_BITS, EMHEAP_ADDRESS_PAGE_BITS)];
}

static inline emheap_chain *emheap_spares_in(emheap_address_page *page, uint64_t address) {
  return &page->spares[emheap_address_bits(address, EMHEAP_NEIGHBOURHOOD_BITS,
                                           EMHEAP_ADDRESS_PAGE_BITS)];
}

static inline bool emheap_has_record_for(const emheap_blocks *blocks, emheap_address_page *page,
                                         uint64_t address) {
  return *emheap_spares_in(page, address) || blocks->fresh != blocks->fresh_end;
}

// The link that holds the block at `address`, or the empty one at the chain's end.
static inline emheap_chain *emheap_link_to(emheap_address_page *page, uint64_t address) {
  emheap_chain *link = emheap_chain_in(page, address);
  while (*link &&
         emheap_block_offset(*link) != emheap_address_bits(address, 0, EMHEAP_GRANULE_BITS)) {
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

// There must be a record for it.
static inline void emheap_blocks_insert(emheap_blocks *blocks, emheap_address_page *page,
                                        uint64_t address, uint64_t size, emheap_ledger_row *row,
                                        uint64_t serial) {
  emheap_chain *chain = emheap_chain_in(page, address);
  emheap_chain *spares = emheap_spares_in(page, address);
  emheap_block *block = *spares ? emheap_unlink_block(spares) : blocks->fresh++;
  *block = (emheap_block){.next = *chain,
                          .row = row,
                          .tag = serial << 16 | (size >> 32) << 8 |
                                 emheap_address_bits(address, 0, EMHEAP_GRANULE_BITS),
                          .size_low = (uint32_t)size};
  *chain = block;
}

#endif
