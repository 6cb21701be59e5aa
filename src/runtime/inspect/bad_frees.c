#include "runtime/inspect/bad_frees.h"

#include <errno.h>

#include "export/bad_free_report.h"
#include "runtime/state/warnings.h"
#include "runtime/unwind/current_stack.h"
#include "runtime/unwind/engine_stack.h"
#include "runtime/unwind/thread_root.h"

// A capture takes some tens of microseconds, so all of them are rationed. First blocks may have a
// burst of captures, and earn one back with every so many allocations.
enum { BURST = 128, ALLOCATIONS_PER_CAPTURE = 32 * 1024, FRAMES_OF_FIRST_FREE = 200 };

// An app may also free foreign pointers all the time, as one that mixes mi_malloc with free does.
enum { CAPTURED_BAD_FREES = 1000, BLOCKS_WATCHED_IN_A_ROW = 4096, MOST_ROWS = 4 };

enum { LONGEST_REPORT = 4096 };

static bool watches_all(const emheap_thread *thread) {
  return thread->blocks_to_watch > 0 || thread->mode == EMHEAP_STACKS_VERIFY;
}

static void set_blocks_to_watch(emheap_thread *thread, uint32_t count) {
  thread->blocks_to_watch = count;
  thread->fast_path_limit =
      thread->mode == EMHEAP_STACKS_STAMPED && count == 0 ? thread->limit : NULL;
}

void emheap_watch_if_chosen(emheap_thread *thread, emheap_live_heap *heap, uintptr_t address,
                            const emheap_stack_stats *stack) {
  bool is_chosen =
      watches_all(thread) || stack->counts.metrics[EMHEAP_TOTAL_BLOCKS] <= EMHEAP_UNCACHED_BLOCKS;
  emheap_block_entry *entry =
      is_chosen && !emheap_lacks_blocks(heap) ? emheap_entry_at(&heap->blocks, address) : NULL;
  if (entry) {
    entry->tag |= EMHEAP_WATCHED;
  }
  if (thread->blocks_to_watch > 0) {
    set_blocks_to_watch(thread, thread->blocks_to_watch - 1);
  }
}

// Whether the ration has a capture left, which this then takes. The caller holds the global lock.
static bool take_capture(void) {
  static uint64_t spent_until; // the ration is whole again when `now` reaches this
  uint64_t now = emheap_allocation_clock() / EMHEAP_SHARDS / ALLOCATIONS_PER_CAPTURE;
  if (spent_until >= now + BURST) {
    return false;
  }
  spent_until = (spent_until > now ? spent_until : now) + 1;
  return true;
}

void emheap_note_watched_free(emheap_thread *thread, uintptr_t address,
                              const emheap_stack_stats *stack, uint64_t serial) {
  if (!emheap_lock()) {
    return;
  }
  if (watches_all(thread) || take_capture()) {
    emheap_engine_capture(FRAMES_OF_FIRST_FREE);
    emheap_js_keep_capture((double)address, (double)serial, stack->id, emheap_thread_root(thread));
  } else {
    emheap_js_forget_capture((double)address);
  }
  emheap_unlock();
}

// The id of the stack that allocated the block whose free is kept for this address. 0 if none is
// kept, or if a later block may have had the address.
static uint32_t stack_of_kept_free(const emheap_thread *thread, uintptr_t address) {
  uint32_t stack = (uint32_t)emheap_js_kept_fact((double)address, EMHEAP_KEPT_STACK);
  uint64_t serial = (uint64_t)emheap_js_kept_fact((double)address, EMHEAP_KEPT_SERIAL);
  // Any later block was watched too, so its free would have replaced this one.
  if (!stack || (EMHEAP_SHARDS == 1 && watches_all(thread) && serial >= thread->watch_all_serial)) {
    return stack;
  }
  uint32_t own_shard = emheap_stack_stats_at(&emheap_state.profile.stacks, stack)->shard;
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    if (!emheap_lock_shard(shard)) {
      return 0;
    }
    uint64_t newest = emheap_newest_serial_near(&emheap_state.shards[shard].heap.blocks, address);
    emheap_unlock_shard(shard);
    // Serials say nothing about the order of two shards' blocks.
    if (newest > (shard == own_shard ? serial : 0)) {
      return 0;
    }
  }
  return stack;
}

// The caller of the next three holds the global lock.

static emheap_bad_free find_stacks(emheap_thread *thread, uintptr_t address, uint32_t stack) {
  emheap_capture capture = emheap_engine_capture(EMHEAP_OUTER_FRAMES);
  emheap_bad_free bad = {.stack = stack, .count = 1};
  bad.node =
      emheap_engine_intern_rest(&capture, emheap_thread_root(thread), EMHEAP_PLACEHOLDER_OMITTED);
  if (stack) {
    uint32_t root = (uint32_t)emheap_js_kept_fact((double)address, EMHEAP_KEPT_ROOT);
    capture = emheap_engine_recall(address);
    bad.first_node = emheap_engine_intern_rest(&capture, root, EMHEAP_PLACEHOLDER_OMITTED);
  }
  return bad;
}

// Returns whether the bad free is the first with its stacks, and there was room for it.
static bool count(const emheap_bad_free *bad) {
  emheap_profile *profile = &emheap_state.profile;
  for (uint32_t i = 0; i < profile->bad_free_count; i++) {
    if (emheap_bad_frees_match(&profile->bad_frees[i], bad)) {
      profile->bad_frees[i].count++;
      return false;
    }
  }
  if (profile->bad_free_count == EMHEAP_MAX_BAD_FREES) {
    return false;
  }
  profile->bad_frees[profile->bad_free_count++] = *bad;
  return true;
}

static void watch_next_blocks(emheap_thread *thread) {
  static uint32_t rows;
  if (!watches_all(thread) && !thread->is_shared && rows < MOST_ROWS) {
    rows++;
    thread->watch_all_serial = emheap_state.shards[0].heap.serial;
    set_blocks_to_watch(thread, BLOCKS_WATCHED_IN_A_ROW);
  }
}

static void emheap_report_stacks(emheap_thread *thread, bool is_malloc, uintptr_t address) {
  uint32_t stack = is_malloc ? stack_of_kept_free(thread, address) : 0;
  if (!emheap_lock()) {
    return;
  }
  emheap_bad_free bad = find_stacks(thread, address, stack);
  char text[LONGEST_REPORT];
  emheap_writer report = {.buffer = text, .capacity = sizeof text - 1};
  if (count(&bad)) {
    emheap_put_bad_free_report(&report, &emheap_state.profile, &bad, is_malloc);
    if (is_malloc && !stack) {
      watch_next_blocks(thread);
    }
  }
  emheap_unlock_and_warn();
  if (report.used > 0) {
    text[report.used] = '\0';
    emheap_js_warn_lines(text);
  }
}

void emheap_report_unknown_block(emheap_thread *thread, const emheap_live_heap *heap,
                                 uintptr_t address) {
  if (emheap_lacks_blocks(heap) || emheap_state.profile.untracked_blocks > 0) {
    return;
  }
  int saved = errno;
  emheap_report_misuse(heap->number == 0 ? EMHEAP_WARNING_BAD_FREE : EMHEAP_WARNING_BAD_HEAP_FREE);
  if (!EMHEAP_MINIMAL && emheap_state.profile.ready && emheap_state.misuses <= CAPTURED_BAD_FREES) {
    emheap_report_stacks(thread, heap->number == 0, address);
  }
  errno = saved;
}
