// The table of live blocks, by address.
//
// Each 64 bytes of address space (a granule) has a chain of the blocks that start there:
//
//     address 0x04010230 = region 1, page 0x001, granule 8, offset 0x30
//     regions[1][0x001][8] → {offset 0x30, 24 bytes, stack 7} → {offset 0x08, 40 bytes, stack 2}
//
// Neighbouring blocks share cache lines, no pattern of addresses can make a chain long, and nothing
// is ever rehashed. A block's entry costs 20 bytes, and a 64 KB page costs 4 KB once a block starts
// in it. With 64-bit pointers they cost 32 bytes and 8 KB.
//
// Each 4 KB of addresses has its own free list of entries. One list for all would scatter the
// entries of neighbouring blocks, and then cache misses cost more than everything else together.
#ifndef EMHEAP_RUNTIME_BLOCKS_BLOCK_TABLE_H
#define EMHEAP_RUNTIME_BLOCKS_BLOCK_TABLE_H

#include "model/stack_stats.h"

enum {
  EMHEAP_GRANULE_BITS = 6,
  EMHEAP_FREE_LIST_BITS = 12,
  EMHEAP_ADDRESS_PAGE_BITS = 16,
  EMHEAP_REGION_BITS = 26,
  EMHEAP_REGIONS = 256, // 16 GB, the most that a wasm memory can have
};

typedef struct __attribute__((packed, aligned(sizeof(void *)))) emheap_block_entry {
  struct emheap_block_entry *next;
  emheap_stack_stats *stack; // that allocated the block
  // From the top: EMHEAP_WATCHED, 47 bits of serial, bits 32 to 39 of the size, and the offset.
  uint64_t tag;
  uint32_t size_low;
} emheap_block_entry;

// In a tag: the block's free is to get a call stack; see inspect/bad_frees.h.
#define EMHEAP_WATCHED (UINT64_C(1) << 63)

// A singly linked list. A pointer to one is a link: the list's head, or an entry's `next`.
typedef emheap_block_entry *emheap_chain;

typedef struct {
  emheap_chain free_lists[1 << (EMHEAP_ADDRESS_PAGE_BITS - EMHEAP_FREE_LIST_BITS)];
  emheap_chain chains[1 << (EMHEAP_ADDRESS_PAGE_BITS - EMHEAP_GRANULE_BITS)];
} emheap_address_page;

typedef struct {
  emheap_arena *arena;
  emheap_block_entry *unused; // entries that have been taken from the arena and not yet used
  emheap_block_entry *unused_end;
  emheap_address_page **regions[EMHEAP_REGIONS];
} emheap_block_table;

// Returns the page for an address, with an entry available for a block there. NULL when the arena
// has run out. Takes the global lock if it needs the arena.
emheap_address_page *emheap_block_table_reserve(emheap_block_table *table, uint64_t address);

// The highest serial of any block, live or freed, that has started in the same 4 KB as `address`. 0
// if there has been none.
uint64_t emheap_newest_serial_near(const emheap_block_table *table, uint64_t address);

static inline uint64_t emheap_block_size(const emheap_block_entry *entry) {
  return (sizeof(size_t) > 4 ? (entry->tag & 0xff00) << 24 : 0) | entry->size_low;
}

// Serials number the blocks in the order of their allocation.
static inline uint64_t emheap_block_serial(const emheap_block_entry *entry) {
  return (entry->tag & ~EMHEAP_WATCHED) >> 16;
}

// Whether the block is younger than `serial` and is not watched. That is a single comparison,
// because EMHEAP_WATCHED is the sign bit.
static inline bool emheap_is_unwatched_and_after(const emheap_block_entry *entry, uint64_t serial) {
  return (int64_t)entry->tag >> 16 > (int64_t)serial;
}

// Where the block starts in its granule.
static inline uint32_t emheap_block_offset(const emheap_block_entry *entry) {
  return (uint8_t)entry->tag;
}

// Bits `from` up to, but not including, `to`.
static inline uint32_t emheap_address_bits(uint64_t address, int from, int to) {
  return (uint32_t)(address >> from) & ((1U << (to - from)) - 1);
}

// NULL when no block has ever started in the address's page.
static inline emheap_address_page *emheap_page_of(const emheap_block_table *table,
                                                  uint64_t address) {
  uint64_t region = address >> EMHEAP_REGION_BITS;
  emheap_address_page **pages = region < EMHEAP_REGIONS ? table->regions[region] : NULL;
  return pages ? pages[emheap_address_bits(address, EMHEAP_ADDRESS_PAGE_BITS, EMHEAP_REGION_BITS)]
               : NULL;
}

static inline emheap_chain *emheap_chain_in(emheap_address_page *page, uint64_t address) {
  return &page->chains[emheap_address_bits(address, EMHEAP_GRANULE_BITS, EMHEAP_ADDRESS_PAGE_BITS)];
}

static inline emheap_chain *emheap_free_list_in(emheap_address_page *page, uint64_t address) {
  return &page->free_lists[emheap_address_bits(address, EMHEAP_FREE_LIST_BITS,
                                               EMHEAP_ADDRESS_PAGE_BITS)];
}

// Whether a block at `address` can be inserted without taking from the arena.
static inline bool emheap_has_entry_for(const emheap_block_table *table, emheap_address_page *page,
                                        uint64_t address) {
  return *emheap_free_list_in(page, address) || table->unused != table->unused_end;
}

// The link that holds the block at `address`, or the empty link at the end of its chain.
static inline emheap_chain *emheap_link_to(emheap_address_page *page, uint64_t address) {
  emheap_chain *link = emheap_chain_in(page, address);
  while (*link &&
         emheap_block_offset(*link) != emheap_address_bits(address, 0, EMHEAP_GRANULE_BITS)) {
    link = &(*link)->next;
  }
  return link;
}

static inline emheap_block_entry *emheap_unlink_entry(emheap_chain *link) {
  emheap_block_entry *entry = *link;
  *link = entry->next;
  return entry;
}

static inline void emheap_link_entry(emheap_chain *link, emheap_block_entry *entry) {
  entry->next = *link;
  *link = entry;
}

// emheap_has_entry_for must be true of the address.
static inline void emheap_block_table_insert(emheap_block_table *table, emheap_address_page *page,
                                             uint64_t address, uint64_t size,
                                             emheap_stack_stats *stack, uint64_t serial) {
  emheap_chain *chain = emheap_chain_in(page, address);
  emheap_chain *free_list = emheap_free_list_in(page, address);
  emheap_block_entry *entry = *free_list ? emheap_unlink_entry(free_list) : table->unused++;
  *entry = (emheap_block_entry){.next = *chain,
                                .stack = stack,
                                .tag = serial << 16 | (size >> 32) << 8 |
                                       emheap_address_bits(address, 0, EMHEAP_GRANULE_BITS),
                                .size_low = (uint32_t)size};
  *chain = entry;
}

#endif
