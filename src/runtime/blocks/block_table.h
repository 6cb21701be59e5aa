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
//
// A sampled heap has few blocks, far apart, which would each cost a page. So its table is *sparse*:
// its granules, free lists and pages all cover 2^`shift` times as many addresses. Where a function
// here takes an address, a sparse table's caller passes emheap_table_address of it.
#ifndef EMHEAP_RUNTIME_BLOCKS_BLOCK_TABLE_H
#define EMHEAP_RUNTIME_BLOCKS_BLOCK_TABLE_H

#include "model/stack_stats.h"

enum {
  EMHEAP_GRANULE_BITS = 6,
  EMHEAP_FREE_LIST_BITS = 12,
  EMHEAP_ADDRESS_PAGE_BITS = 16,
  EMHEAP_REGION_BITS = 26,
  EMHEAP_REGIONS = 256, // 16 GB, the most that a wasm memory can have
  EMHEAP_MOST_SHIFT = 10,
};

typedef struct __attribute__((packed, aligned(sizeof(void *)))) emheap_block_entry {
  struct emheap_block_entry *next;
  emheap_stack_stats *stack; // that allocated the block
  // From the top: EMHEAP_WATCHED, 47 bits of serial, and 16 bits of offset.
  uint64_t tag;
  size_t size;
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
  uint32_t shift;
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

static inline uint64_t emheap_block_size(const emheap_block_entry *entry) { return entry->size; }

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
  return (uint16_t)entry->tag;
}

// The bits that are shifted out go to the top, where they count toward the offset alone.
static inline uint64_t emheap_table_address(const emheap_block_table *table, uint64_t address) {
  uint64_t shifted_out = address & ((1U << table->shift) - 1);
  return address >> table->shift | shifted_out << (64 - EMHEAP_MOST_SHIFT);
}

static inline uint64_t emheap_region_of(uint64_t address) {
  return address << EMHEAP_MOST_SHIFT >> EMHEAP_MOST_SHIFT >> EMHEAP_REGION_BITS;
}

// Bits `from` up to, but not including, `to`.
static inline uint32_t emheap_address_bits(uint64_t address, int from, int to) {
  return (uint32_t)(address >> from) & ((1U << (to - from)) - 1);
}

static inline uint32_t emheap_offset_of(uint64_t address) {
  return emheap_address_bits(address, 0, EMHEAP_GRANULE_BITS) |
         (uint32_t)(address >> (64 - EMHEAP_MOST_SHIFT)) << EMHEAP_GRANULE_BITS;
}

// NULL when no block has ever started in the address's page.
static inline emheap_address_page *emheap_page_of(const emheap_block_table *table,
                                                  uint64_t address) {
  uint64_t region = emheap_region_of(address);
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
  while (*link && emheap_block_offset(*link) != emheap_offset_of(address)) {
    link = &(*link)->next;
  }
  return link;
}

// NULL when the table has no block at `address`.
static inline emheap_block_entry *emheap_entry_at(const emheap_block_table *table,
                                                  uint64_t address) {
  emheap_address_page *page = emheap_page_of(table, address);
  return page ? *emheap_link_to(page, address) : NULL;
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
                                .tag = serial << 16 | emheap_offset_of(address),
                                .size = (size_t)size};
  *chain = entry;
}

#endif
