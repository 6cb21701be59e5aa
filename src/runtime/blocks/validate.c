#include "runtime/blocks/validate.h"

#include <string.h>

#include "base/validate.h"
#include "model/validate.h"

enum {
  PAGES_IN_REGION = 1 << (EMHEAP_REGION_BITS - EMHEAP_ADDRESS_PAGE_BITS),
  CHAINS_IN_PAGE = 1 << (EMHEAP_ADDRESS_PAGE_BITS - EMHEAP_GRANULE_BITS),
  CHAINS_PER_FREE_LIST = 1 << (EMHEAP_FREE_LIST_BITS - EMHEAP_GRANULE_BITS),
};

// `start` is the table's address for the start of the page.
typedef const char *(*page_validator)(const emheap_address_page *page, uint64_t start,
                                      const void *context);

static const char *validate_pages(const emheap_block_table *table, page_validator validate,
                                  const void *context) {
  for (uint32_t region = 0; region < EMHEAP_REGIONS; region++) {
    for (uint32_t i = 0; table->regions[region] && i < PAGES_IN_REGION; i++) {
      const emheap_address_page *page = table->regions[region][i];
      uint64_t start = ((uint64_t)region * PAGES_IN_REGION + i) << EMHEAP_ADDRESS_PAGE_BITS;
      EMHEAP_REQUIRE_VALID(page ? validate(page, start, context) : NULL);
    }
    emheap_heartbeat();
  }
  return NULL;
}

// Two lists that share an entry also share their last one, so `last_free` stands for the free list.
static const char *validate_chain(const emheap_block_table *table, emheap_chain chain,
                                  const emheap_block_entry *last_free) {
  for (const emheap_block_entry *entry = chain; entry; entry = entry->next) {
    uint32_t offset = emheap_block_offset(entry);
    EMHEAP_REQUIRE(entry != last_free, "a live block's entry is not on the free list");
    EMHEAP_REQUIRE(offset >> EMHEAP_GRANULE_BITS >> table->shift == 0,
                   "a block starts in its granule");
    // In a chain that loops, this finds the entry itself.
    const emheap_block_entry *later = entry->next;
    for (uint32_t i = 0; later && i <= UINT16_MAX; i++, later = later->next) {
      EMHEAP_REQUIRE(emheap_block_offset(later) != offset, "no two live blocks have one address");
    }
  }
  return NULL;
}

static const char *emheap_validate_lists(const emheap_address_page *page, uint64_t start,
                                         const void *table) {
  (void)start;
  size_t max_entries =
      ((const emheap_block_table *)table)->arena->used / sizeof(emheap_block_entry);
  for (uint32_t first = 0; first < CHAINS_IN_PAGE; first += CHAINS_PER_FREE_LIST) {
    const emheap_block_entry *last_free = page->free_lists[first / CHAINS_PER_FREE_LIST];
    for (size_t length = 1; last_free && last_free->next; length++) {
      EMHEAP_REQUIRE(length < max_entries, "a free list ends");
      last_free = last_free->next;
    }
    for (uint32_t chain = first; chain < first + CHAINS_PER_FREE_LIST; chain++) {
      EMHEAP_REQUIRE_VALID(validate_chain(table, page->chains[chain], last_free));
    }
  }
  return NULL;
}

const char *emheap_block_table_validate(const emheap_block_table *table) {
  EMHEAP_REQUIRE(table->unused <= table->unused_end, "a table uses only the entries that it took");
  return validate_pages(table, emheap_validate_lists, table);
}

typedef struct {
  const emheap_live_heap *heap;
  emheap_weight *sums; // of the live blocks, by stack id
} block_sums;

static const char *validate_block(const emheap_live_heap *heap, const emheap_block_entry *entry) {
  const emheap_stack_table *stacks = &heap->profile->stacks;
  const emheap_stack_stats *stack = entry->stack;
  uint64_t serial = emheap_block_serial(entry);
  EMHEAP_REQUIRE(stack && stack->id >= 1 && stack->id <= stacks->stack_count &&
                     stack == emheap_stack_stats_at(stacks, stack->id),
                 "a block's stack is in the stack table");
  EMHEAP_REQUIRE(stack->heap == heap->number, "a block's stack is of the block's heap");
  EMHEAP_REQUIRE(serial >= 1 && serial <= heap->serial, "a block's serial has been given out");
  // A shard's serials are its number plus multiples of EMHEAP_SHARDS.
  uint32_t shard = heap->number == 0 ? stack->shard : 0;
  EMHEAP_REQUIRE(serial % EMHEAP_SHARDS == shard && heap->serial % EMHEAP_SHARDS == shard,
                 "a block is in its stack's shard");
  return NULL;
}

// `granule` is the table's address for the start of the entry's granule.
static bool is_in_filter(const emheap_live_heap *heap, uint64_t granule,
                         const emheap_block_entry *entry) {
  uint32_t offset = emheap_block_offset(entry);
  uint64_t in_table = granule | emheap_address_bits(offset, 0, EMHEAP_GRANULE_BITS);
  return *emheap_filter_count(heap->filter,
                              in_table << heap->blocks.shift | offset >> EMHEAP_GRANULE_BITS);
}

static const char *emheap_sum_blocks(const emheap_address_page *page, uint64_t start,
                                     const void *context) {
  const block_sums *blocks = context;
  uint64_t interval = blocks->heap->sample_interval;
  for (uint32_t chain = 0; chain < CHAINS_IN_PAGE; chain++) {
    for (const emheap_block_entry *entry = page->chains[chain]; entry; entry = entry->next) {
      EMHEAP_REQUIRE_VALID(validate_block(blocks->heap, entry));
      EMHEAP_REQUIRE(!blocks->heap->filter ||
                         is_in_filter(blocks->heap, start + (chain << EMHEAP_GRANULE_BITS), entry),
                     "a heap's filter counts each of its blocks");
      uint64_t size = emheap_block_size(entry);
      emheap_add_weight(&blocks->sums[entry->stack->id],
                        interval ? emheap_sample_weight(size, interval) : (emheap_weight){size, 1});
    }
  }
  return NULL;
}

static const char *validate_heap(const emheap_live_heap *heap, emheap_weight *sums) {
  const emheap_profile *profile = heap->profile;
  EMHEAP_REQUIRE(heap->number < profile->heap_count &&
                     heap->usage == &profile->stacks.heaps[heap->number],
                 "a live heap counts into its own usage");
  EMHEAP_REQUIRE(heap->serial >= profile->ages.last_mark_serial,
                 "a new block's serial is above the last mark's");
  EMHEAP_REQUIRE_VALID(emheap_block_table_validate(&heap->blocks));
  return validate_pages(&heap->blocks, emheap_sum_blocks, &(block_sums){heap, sums});
}

static const char *validate_sums(const emheap_live_tables *tables) {
  static const char ADD_UP[] = "the live blocks add up to their stacks' statistics";
  const emheap_profile *profile = tables->profile;
  uint64_t detached = 0;
  for (uint32_t id = 1; id <= profile->stacks.stack_count; id++) {
    const emheap_stack_stats *stack = emheap_stack_stats_at(&profile->stacks, id);
    uint64_t blocks = stack->counts.metrics[EMHEAP_LIVE_BLOCKS];
    uint64_t bytes = stack->counts.metrics[EMHEAP_LIVE_BYTES];
    emheap_weight found = tables->scratch[id];
    EMHEAP_REQUIRE(found.blocks <= blocks && found.bytes <= bytes, ADD_UP);
    EMHEAP_REQUIRE(found.blocks < blocks || found.bytes == bytes, ADD_UP);
    // A sampled block stands for any number of blocks, so a shortfall there counts as one entry.
    bool is_sampled = stack->heap == 0 && profile->sample_interval;
    detached += is_sampled ? found.blocks < blocks : blocks - found.blocks;
  }
  return detached <= tables->max_detached ? NULL : ADD_UP;
}

// With threads, usage changes in batches, so the stacks' peaks are only close to the heap's.
static const char *validate_peaks(const emheap_profile *profile) {
  for (uint32_t heap = 0; EMHEAP_SHARDS == 1 && heap < profile->heap_count; heap++) {
    EMHEAP_REQUIRE(emheap_heap_metrics(&profile->stacks, heap).metrics[EMHEAP_PEAK_BYTES] ==
                       (uint64_t)profile->stacks.heaps[heap].peak,
                   "the stacks' peaks add up to the heap's");
  }
  return NULL;
}

const char *emheap_live_heaps_validate(const emheap_live_tables *tables) {
  const emheap_profile *profile = tables->profile;
  EMHEAP_REQUIRE_VALID(emheap_profile_validate(profile));
  EMHEAP_REQUIRE(profile->stacks.stack_count < tables->scratch_count,
                 "the validator has scratch space for every stack");
  memset(tables->scratch, 0, (profile->stacks.stack_count + 1) * sizeof *tables->scratch);
  for (uint32_t i = 0; i < tables->heap_count; i++) {
    EMHEAP_REQUIRE_VALID(tables->heaps[i] ? validate_heap(tables->heaps[i], tables->scratch)
                                          : NULL);
  }
  EMHEAP_REQUIRE_VALID(validate_sums(tables));
  return validate_peaks(profile);
}
