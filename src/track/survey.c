#include "track/survey.h"

#include "track/block_order.h"
#include "track/program_break.h"

// Less than this is alignment, and no allocator could use it.
enum { SMALLEST_HOLE = 16, SMALLEST_CELL = 64 };

typedef struct {
  emheap_survey *survey;
  uintptr_t at;
  emheap_placed_block previous; // if what ends at `at` is one of malloc's
  uint64_t used;
} surveying;

static void paint(emheap_survey *survey, uint64_t start, uint64_t end, emheap_map_use use) {
  int bits = __builtin_ctzll(survey->cell_size);
  for (uint64_t at = start > survey->map_start ? start : survey->map_start; at < end;) {
    uint64_t cell = (at - survey->map_start) >> bits;
    uint64_t cell_end = survey->map_start + ((cell + 1) << bits);
    if (cell < EMHEAP_MAP_CELLS) {
      survey->map[cell][use] += (end < cell_end ? end : cell_end) - at;
    }
    at = cell_end;
  }
}

static void pin(const emheap_placed_block *block, uint64_t hole) {
  if (block->row && block->size / 2 <= hole) {
    emheap_effects_of(&emheap_state.profile, block->row)->now[EMHEAP_PINNED_BYTES] += hole / 2;
  }
}

static void pass(surveying *state, emheap_extent extent, emheap_map_use use,
                 emheap_placed_block block) {
  emheap_survey *survey = state->survey;
  uint64_t hole = extent.start > state->at ? extent.start - state->at : 0;
  if (hole >= SMALLEST_HOLE) {
    survey->holes[emheap_size_class(hole)].bytes += hole;
    survey->holes[emheap_size_class(hole)].count++;
    survey->largest_hole = hole > survey->largest_hole ? hole : survey->largest_hole;
    paint(survey, state->at, extent.start, EMHEAP_MAP_FREE);
    pin(&state->previous, hole);
    pin(&block, hole);
    state->at = extent.start;
  }
  if (extent.end > state->at) {
    paint(survey, state->at, extent.end, use);
    state->used += use == EMHEAP_MAP_USED ? extent.end - state->at : 0;
    state->at = extent.end;
  }
  state->previous = block;
}

static void begin(emheap_survey *survey, uintptr_t end) {
  bool tables_first =
      emheap_break.chunk_count > 0 && emheap_break.chunks[0].start == emheap_break.first_break;
  survey->map_start = tables_first ? emheap_break.chunks[0].end : emheap_break.first_break;
  survey->cell_size = SMALLEST_CELL;
  while (survey->map_start + survey->cell_size * EMHEAP_MAP_CELLS < end) {
    survey->cell_size *= 2;
  }
}

// Returns what the live blocks take up.
static uint64_t take_survey(emheap_survey *survey, uintptr_t end) {
  static const emheap_placed_block NONE = {0};
  begin(survey, end);
  surveying state = {.survey = survey, .at = emheap_break.first_break};
  emheap_block_order order = emheap_order_blocks();
  emheap_placed_block block = emheap_next_block(&order);
  emheap_placed_block other = emheap_sbrk_block_after(0);
  for (uint32_t chunk = 0;;) {
    uintptr_t tables = chunk < emheap_break.chunk_count ? emheap_break.chunks[chunk].start : end;
    uintptr_t foreign = other.address && other.address < tables ? other.address : tables;
    if (block.address && block.address < foreign) {
      emheap_extent extent = emheap_extent_of(emheap_start_of(&block), block.size);
      emheap_placed_block next = emheap_next_block(&order);
      // The app may have written over the header.
      uintptr_t limit = next.address && next.address < foreign ? next.address : foreign;
      extent.end = extent.end >= block.address + block.size && extent.end <= limit
                       ? extent.end
                       : block.address + block.size;
      pass(&state, extent, EMHEAP_MAP_USED, block);
      block = next;
    } else if (foreign < tables) {
      pass(&state, (emheap_extent){other.address, other.address + other.size}, EMHEAP_MAP_SBRK,
           NONE);
      other = emheap_sbrk_block_after(other.address);
    } else if (chunk < emheap_break.chunk_count) {
      pass(&state, emheap_break.chunks[chunk++], EMHEAP_MAP_TABLES, NONE);
    } else {
      state.previous = NONE;
      pass(&state, (emheap_extent){end, end}, EMHEAP_MAP_FREE, NONE);
      return state.used;
    }
  }
}

void emheap_measure_space(emheap_space *space, const emheap_stats *stats, bool thorough) {
  const emheap_profile *profile = &emheap_state.profile;
  bool exact = !profile->sample_interval && profile->untracked_blocks == 0;
  uintptr_t end = emheap_program_break();
  uint64_t free =
      stats->heap_bytes ? stats->free_bytes - (stats->memory_bytes - stats->sbrk_value) : 0;
  uint64_t used = stats->heap_bytes - free;
  if (thorough) {
    memset(&space->survey, 0, sizeof space->survey);
    for (uint32_t row = 1; row <= profile->ledger.row_count; row++) {
      emheap_effects_of(profile, row)->now[EMHEAP_PINNED_BYTES] = 0;
    }
  }
  uint64_t surveyed = thorough && exact ? take_survey(&space->survey, end) : 0;
  // Other threads may have allocated since the allocator was asked.
  if (thorough && exact && (EMHEAP_SHARDS > 1 || !stats->heap_bytes)) {
    used = surveyed;
    free = emheap_break.allocator_bytes > used ? emheap_break.allocator_bytes - used : 0;
  }
  uint64_t *accounts = space->accounts;
  accounts[EMHEAP_IN_STACK] = emheap_state.stack_base - emheap_state.stack_end;
  accounts[EMHEAP_IN_STATIC_DATA] = emheap_break.first_break - accounts[EMHEAP_IN_STACK];
  accounts[EMHEAP_IN_BLOCKS] = stats->live_bytes;
  accounts[EMHEAP_IN_OVERHEAD] = exact && used > stats->live_bytes ? used - stats->live_bytes : 0;
  accounts[EMHEAP_IN_HOLES] = free;
  accounts[EMHEAP_IN_OTHER_SBRK] = emheap_break.other_bytes;
  accounts[EMHEAP_IN_NEVER_USED] = stats->memory_bytes > end ? stats->memory_bytes - end : 0;
  accounts[EMHEAP_IN_TABLES] = emheap_state.arena.taken;
  accounts[EMHEAP_UNEXPLAINED] = stats->memory_bytes;
  for (int account = 0; account < EMHEAP_UNEXPLAINED; account++) {
    accounts[EMHEAP_UNEXPLAINED] -= accounts[account];
  }
}
