#include "runtime/inspect/measure_memory.h"

#include "runtime/inspect/allocator_heap.h"
#include "runtime/inspect/block_order.h"
#include "runtime/state/program_break.h"

// A gap smaller than SMALLEST_HOLE is alignment, and no allocator could use it.
enum { SMALLEST_HOLE = 16, SMALLEST_CELL = 64 };

// A walk over the heap, from lower addresses to higher.
typedef struct {
  emheap_fragmentation *fragmentation;
  uintptr_t at;
  emheap_live_block previous; // if what ends at `at` is one of malloc's
  uint64_t used;              // by malloc's blocks so far
} heap_walk;

// Adds a range of addresses to the cells of the address map.
static void add_to_map(emheap_fragmentation *fragmentation, uint64_t start, uint64_t end,
                       emheap_map_use use) {
  int bits = __builtin_ctzll(fragmentation->cell_size);
  for (uint64_t at = start > fragmentation->map_start ? start : fragmentation->map_start;
       at < end;) {
    uint64_t cell = (at - fragmentation->map_start) >> bits;
    uint64_t cell_end = fragmentation->map_start + ((cell + 1) << bits);
    if (cell < EMHEAP_MAP_CELLS) {
      fragmentation->map[cell][use] += (end < cell_end ? end : cell_end) - at;
    }
    at = cell_end;
  }
}

static void charge_hole(const emheap_live_block *block, uint64_t hole) {
  if (block->stack && block->size / 2 <= hole) {
    emheap_heap_effects_of(&emheap_state.profile, block->stack)->now[EMHEAP_PINNED_BYTES] +=
        hole / 2;
  }
}

// Moves the walk past `extent`, and counts the hole before it.
static void step_over(heap_walk *walk, emheap_extent extent, emheap_map_use use,
                      emheap_live_block block) {
  emheap_fragmentation *fragmentation = walk->fragmentation;
  uint64_t hole = extent.start > walk->at ? extent.start - walk->at : 0;
  if (hole >= SMALLEST_HOLE) {
    fragmentation->holes[emheap_size_class(hole)].bytes += hole;
    fragmentation->holes[emheap_size_class(hole)].count++;
    fragmentation->largest_hole =
        hole > fragmentation->largest_hole ? hole : fragmentation->largest_hole;
    add_to_map(fragmentation, walk->at, extent.start, EMHEAP_MAP_FREE);
    charge_hole(&walk->previous, hole);
    charge_hole(&block, hole);
    walk->at = extent.start;
  }
  if (extent.end > walk->at) {
    add_to_map(fragmentation, walk->at, extent.end, use);
    walk->used += use == EMHEAP_MAP_USED ? extent.end - walk->at : 0;
    walk->at = extent.end;
  }
  walk->previous = block;
}

// The map starts after the tables, if those come first.
static void size_map(emheap_fragmentation *fragmentation, uintptr_t end) {
  bool tables_first =
      emheap_break.chunk_count > 0 && emheap_break.chunks[0].start == emheap_break.first_break;
  fragmentation->map_start = tables_first ? emheap_break.chunks[0].end : emheap_break.first_break;
  fragmentation->cell_size = SMALLEST_CELL;
  while (fragmentation->map_start + fragmentation->cell_size * EMHEAP_MAP_CELLS < end) {
    fragmentation->cell_size *= 2;
  }
}

// Walks malloc's blocks, the app's own sbrk blocks and the tables' chunks, merged by address.
// Returns the bytes that malloc's blocks take up.
static uint64_t measure_fragmentation(emheap_fragmentation *fragmentation, uintptr_t end) {
  static const emheap_live_block NONE = {0};
  size_map(fragmentation, end);
  heap_walk walk = {.fragmentation = fragmentation, .at = emheap_break.first_break};
  emheap_block_order order = emheap_order_blocks();
  emheap_live_block block = emheap_next_block(&order);
  emheap_live_block other = emheap_sbrk_block_after(0);
  for (uint32_t chunk = 0;;) {
    uintptr_t tables = chunk < emheap_break.chunk_count ? emheap_break.chunks[chunk].start : end;
    uintptr_t foreign = other.address && other.address < tables ? other.address : tables;
    if (block.address && block.address < foreign) {
      emheap_extent extent = emheap_extent_of(emheap_start_of(&block), block.size);
      emheap_live_block next = emheap_next_block(&order);
      // The app may have written over the header.
      uintptr_t limit = next.address && next.address < foreign ? next.address : foreign;
      extent.end = extent.end >= block.address + block.size && extent.end <= limit
                       ? extent.end
                       : block.address + block.size;
      step_over(&walk, extent, EMHEAP_MAP_USED, block);
      block = next;
    } else if (foreign < tables) {
      step_over(&walk, (emheap_extent){other.address, other.address + other.size}, EMHEAP_MAP_SBRK,
                NONE);
      other = emheap_sbrk_block_after(other.address);
    } else if (chunk < emheap_break.chunk_count) {
      step_over(&walk, emheap_break.chunks[chunk++], EMHEAP_MAP_TABLES, NONE);
    } else {
      walk.previous = NONE;
      step_over(&walk, (emheap_extent){end, end}, EMHEAP_MAP_FREE, NONE);
      return walk.used;
    }
  }
}

void emheap_measure_memory(emheap_memory_breakdown *breakdown, const emheap_stats *stats,
                           bool with_fragmentation) {
  const emheap_profile *profile = &emheap_state.profile;
  bool exact = !emheap_lacks_blocks(&emheap_state.shards[0].heap) && profile->untracked_blocks == 0;
  uintptr_t end = emheap_program_break();
  uint64_t free =
      stats->heap_bytes ? stats->free_bytes - (stats->memory_bytes - stats->sbrk_value) : 0;
  uint64_t used = stats->heap_bytes - free;
  if (with_fragmentation) {
    memset(&breakdown->fragmentation, 0, sizeof breakdown->fragmentation);
    for (uint32_t stack = 1; stack <= profile->stacks.stack_count; stack++) {
      emheap_heap_effects_of(profile, stack)->now[EMHEAP_PINNED_BYTES] = 0;
    }
  }
  uint64_t walked =
      with_fragmentation && exact ? measure_fragmentation(&breakdown->fragmentation, end) : 0;
  // Other threads may have allocated since the allocator was asked.
  if (with_fragmentation && exact && (EMHEAP_SHARDS > 1 || !stats->heap_bytes)) {
    used = walked;
    free = emheap_break.allocator_bytes > used ? emheap_break.allocator_bytes - used : 0;
  }
  uint64_t *accounts = breakdown->accounts;
  accounts[EMHEAP_IN_STACK] = emheap_state.c_stack_base - emheap_state.c_stack_end;
  accounts[EMHEAP_IN_STATIC_DATA] = emheap_break.first_break - accounts[EMHEAP_IN_STACK];
  accounts[EMHEAP_IN_BLOCKS] = stats->live_bytes;
  accounts[EMHEAP_IN_OVERHEAD] = exact && used > stats->live_bytes ? used - stats->live_bytes : 0;
  accounts[EMHEAP_IN_HOLES] = free;
  accounts[EMHEAP_IN_OTHER_SBRK] = emheap_break.app_bytes;
  accounts[EMHEAP_IN_NEVER_USED] = stats->memory_bytes > end ? stats->memory_bytes - end : 0;
  // An attached module's tables are in another memory, and have no chunks in this one.
  accounts[EMHEAP_IN_TABLES] = emheap_break.chunk_count > 0 ? emheap_state.arena.taken : 0;
  accounts[EMHEAP_UNEXPLAINED] = stats->memory_bytes;
  for (int account = 0; account < EMHEAP_UNEXPLAINED; account++) {
    accounts[EMHEAP_UNEXPLAINED] -= accounts[account];
  }
}
