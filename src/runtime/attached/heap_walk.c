// inspect/allocator_heap.h for an attached module, by a walk over dlmalloc's chunks. The hooks were
// placed by how the code looks, so each walk also checks that the table has exactly the heap's
// blocks.
#include "model/dlmalloc.h"
#include "runtime/attached/app.h"
#include "runtime/hooks/allocator.h"
#include "runtime/inspect/allocator_heap.h"
#include "runtime/state/state.h"

const bool emheap_has_unhooked_free = false;

typedef struct {
  emheap_free_block_visitor visit; // may be NULL
  void *context;
  uint32_t top;
  size_t free_bytes;
  uint64_t blocks;
  bool agrees;
} heap_walk;

static bool is_in_table(uint32_t block, uint32_t header) {
  const emheap_block_entry *entry = emheap_entry_at(&emheap_state.shards[0].heap.blocks, block);
  return entry && emheap_chunk_suits(header, (uint32_t)emheap_block_size(entry));
}

// A segment ends with the top chunk, or else with a chunk that holds the segment's own record.
static void walk_segment(heap_walk *walk, uint32_t record) {
  uint32_t base = emheap_app_word(record + DLMALLOC_SEGMENT_BASE);
  uint32_t end = base + emheap_app_word(record + DLMALLOC_SEGMENT_SIZE);
  uint32_t chunk = (base + DLMALLOC_ALIGNMENT - 1) / DLMALLOC_ALIGNMENT * DLMALLOC_ALIGNMENT;
  for (bool is_last = false; !is_last && chunk < end && chunk + DLMALLOC_BLOCK != record;) {
    uint32_t header = emheap_app_word(chunk + DLMALLOC_HEADER);
    uint32_t size = emheap_chunk_size(header);
    is_last = chunk == walk->top;
    if (size > end - chunk || (size < DLMALLOC_SMALLEST_CHUNK && !is_last)) {
      walk->agrees = false;
      return;
    }
    if (header & DLMALLOC_IN_USE) {
      walk->blocks++;
      walk->agrees &= is_in_table(chunk + DLMALLOC_BLOCK, header);
    } else {
      walk->free_bytes += is_last ? end - chunk : size;
      if (walk->visit) {
        walk->visit(chunk, chunk + size, walk->context);
      }
    }
    chunk += size;
  }
}

static heap_walk walk_heap(emheap_free_block_visitor visit, void *context) {
  heap_walk walk = {
      .visit = visit, .context = context, .top = emheap_app_field(DLMALLOC_TOP), .agrees = true};
  // Each record lies below the one before it, so even a damaged list has an end.
  uint32_t limit = UINT32_MAX;
  for (uint32_t record = emheap_app_state(0) + DLMALLOC_SEGMENT; record;) {
    walk_segment(&walk, record);
    record = emheap_app_word(record + DLMALLOC_SEGMENT_NEXT);
    record = record < limit ? record : 0;
    limit = record;
  }
  return walk;
}

emheap_allocator_usage emheap_measure_heap(void) {
  const emheap_profile *profile = &emheap_state.profile;
  heap_walk walk = walk_heap(NULL, NULL);
  uint64_t counted = emheap_heap_metrics(&profile->stacks, 0).metrics[EMHEAP_LIVE_BLOCKS];
  if (profile->untracked_blocks == 0 && (!walk.agrees || walk.blocks != counted)) {
    emheap_app_mismatch();
  }
  return (emheap_allocator_usage){.taken = emheap_app_field(DLMALLOC_FOOTPRINT),
                                  .free = walk.free_bytes};
}

emheap_extent emheap_extent_of(const void *block, size_t size) {
  uintptr_t header = (uintptr_t)block - DLMALLOC_OVERHEAD;
  (void)size;
  return (emheap_extent){header, header + emheap_chunk_size(emheap_app_word(header))};
}

void emheap_visit_free_blocks(emheap_free_block_visitor visit, void *context) {
  walk_heap(visit, context);
}
