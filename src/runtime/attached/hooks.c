// The hooks that an attached module calls; model/call_context.h says when. dlmalloc builds its
// other functions from these few steps:
//
//     realloc, moving     malloc and free
//     realloc, in place   a store to the chunk's header
//     memalign            a larger malloc, whose ends are then disposed of
//
// Only malloc's request is known. The others' blocks count with the size that their chunk has room
// for.
#include <emscripten/stack.h>

#include "model/dlmalloc.h"
#include "runtime/attached/app.h"
#include "runtime/attached/context_callers.h"
#include "runtime/attached/context_stack.h"
#include "runtime/hooks/tracker.h"
#include "runtime/startup/startup.h"
#include "runtime/state/program_break.h"
#include "runtime/state/state.h"
#include "runtime/unwind/current_stack.h"

#define EXPORTED(name) __attribute__((export_name(name)))

enum { LEAST_STACK = 128 * 1024 };

static emheap_live_heap *const heap = &emheap_state.shards[0].heap;

static uint32_t latest_block;

// NOLINTNEXTLINE(performance-no-int-to-ptr): the tracker never follows a block's pointer
static void *as_block(uint32_t address) { return (void *)(uintptr_t)address; }

static uint32_t header_of(uint32_t block) { return emheap_app_word(block - DLMALLOC_OVERHEAD); }

static uint32_t room_in(uint32_t header) { return emheap_chunk_size(header) - DLMALLOC_OVERHEAD; }

// An exception that passes through the runtime, such as the engine's stack overflow, leaves its
// frames on the runtime's C stack.
static bool is_running(void) {
  if (emscripten_stack_get_free() < LEAST_STACK) {
    emheap_stop("Too many exceptions have passed through the profiler.");
  }
  return !emheap_is_stopped;
}

static void note_growth(emheap_thread *thread) {
  uint32_t footprint = emheap_app_field(DLMALLOC_FOOTPRINT);
  thread->grown_bytes = footprint - (size_t)emheap_break.allocator_bytes;
  thread->allocations_until_checks = 0;
  emheap_break.allocator_bytes = footprint;
  emheap_break.first_break = emheap_app_field(DLMALLOC_LEAST_ADDRESS);
}

EXPORTED("allocated")
void emheap_allocated(uint32_t block, uint32_t size, uint64_t context, uint32_t entry) {
  static uintptr_t known_break;
  if (!is_running()) {
    return;
  }
  if (block && (block % DLMALLOC_ALIGNMENT || !emheap_chunk_suits(header_of(block), size))) {
    emheap_app_mismatch();
    return;
  }
  if (block + size > known_break && block) {
    known_break = emheap_program_break();
    note_growth(&emheap_main_thread);
  }
  latest_block = block;
  emheap_set_context(context, entry);
  emheap_track_allocation(as_block(block), size);
}

EXPORTED("freeing")
void emheap_freeing(uint32_t block, uint32_t unused, uint64_t context, uint32_t entry) {
  (void)unused, (void)context, (void)entry;
  if (block && is_running()) {
    const emheap_block_entry *freed = emheap_entry_at(&heap->blocks, block);
    if (freed) {
      emheap_context_lost_block(freed->stack);
    }
    emheap_track_free(as_block(block));
  }
}

// Counts the block as if malloc had returned it at `to`, with its present size. After a snapshot
// that has seen the block, it counts as freed instead.
static void amend(uint32_t from, uint32_t to) {
  emheap_block_entry *entry = emheap_live_detach(heap, from);
  emheap_stack_stats *stack = entry->stack;
  uint64_t size = emheap_block_size(entry);
  emheap_live_free(heap, from, entry, 0);
  __auto_type sizes = &heap->sizes.classes[emheap_size_class(size)];
  if (sizes->allocated.bytes >= size) {
    emheap_weight less = {0 - size, UINT64_MAX};
    emheap_add_weight(&sizes->allocated, less);
    emheap_add_weight(&sizes->freed, less);
    stack->counts.metrics[EMHEAP_TOTAL_BYTES] -= size;
    stack->counts.metrics[EMHEAP_TOTAL_BLOCKS]--;
  }
  emheap_live_add(heap, to, room_in(header_of(to)), stack);
  emheap_main_thread.latest_serial = heap->serial;
  latest_block = to;
}

// The heap is halfway through a change in the next two, so they take no snapshot and fire no event.

EXPORTED("disposing")
void emheap_disposing(uint32_t chunk, uint32_t size, uint64_t context, uint32_t entry) {
  (void)context, (void)entry;
  const emheap_block_entry *latest =
      is_running() ? emheap_entry_at(&heap->blocks, latest_block) : NULL;
  if (latest && chunk + DLMALLOC_BLOCK == latest_block) {
    amend(latest_block, latest_block + size);
  } else if (latest &&
             !emheap_chunk_suits(header_of(latest_block), (uint32_t)emheap_block_size(latest))) {
    amend(latest_block, latest_block);
  }
}

EXPORTED("stored")
void emheap_stored(uint32_t address, uint32_t header, uint64_t context, uint32_t entry) {
  uint32_t block = address + DLMALLOC_OVERHEAD;
  const emheap_block_entry *resized =
      header & DLMALLOC_IN_USE ? emheap_entry_at(&heap->blocks, block) : NULL;
  if (!resized || emheap_chunk_suits(header, (uint32_t)emheap_block_size(resized)) ||
      !is_running()) {
    return;
  }
  emheap_context_lost_block(resized->stack);
  emheap_live_free(heap, block, emheap_live_detach(heap, block), emheap_main_thread.latest_serial);
  emheap_state.shards[0].realloc_calls++;
  emheap_set_context(context, entry);
  emheap_live_add(heap, block, room_in(header), emheap_current_stack(&emheap_main_thread));
  emheap_main_thread.latest_serial = heap->serial;
}

// The runtime has taken its own C stack for the app's.
__attribute__((constructor(2))) static void emheap_forget_own_stack(void) {
  emheap_state.c_stack_base = emheap_state.c_stack_end = 0;
}
