// The app's own pools and arenas: emheap_heap_* in the public header. They are never sampled.
#include "emheap.h"
#include "runtime/api/periodic_checks.h"
#include "runtime/inspect/bad_frees.h"
#include "runtime/startup/startup.h"
#include "runtime/state/warnings.h"
#include "runtime/unwind/auto_callers.h"
#include "runtime/unwind/current_stack.h"

// The handle of a heap that there was no room for. Its calls are no misuse, and do nothing.
enum { NO_ROOM = -1 };

// The serial of each heap's latest block, which tells whether a freed block was temporary.
static uint64_t latest_serials[EMHEAP_MAX_HEAPS];

int emheap_linked_heap_register(const char *name) {
  emheap_live_heap **heaps = emheap_state.custom_heaps;
  if (!emheap_enter() || !emheap_lock()) {
    return NO_ROOM;
  }
  uint32_t number =
      emheap_profile_heap_named(&emheap_state.profile, emheap_string_of(name ? name : "unnamed"));
  if (number && !heaps[number]) {
    heaps[number] = emheap_arena_take(&emheap_state.arena, sizeof(emheap_live_heap));
    if (heaps[number]) {
      emheap_live_init(heaps[number], &emheap_state.profile, number, 0);
    }
  }
  int handle = heaps[number] ? (int)number : NO_ROOM;
  if (handle == NO_ROOM) {
    emheap_raise_warning(EMHEAP_WARNING_NO_ROOM_FOR_HEAP);
  }
  emheap_unlock_and_warn();
  return handle;
}

// NULL for a handle that names no heap.
static emheap_live_heap *heap_for(int handle) {
  emheap_live_heap *heap =
      handle > 0 && handle < EMHEAP_MAX_HEAPS ? emheap_state.custom_heaps[handle] : NULL;
  if (!heap &&
      (handle != NO_ROOM || !(emheap_state.warnings >> EMHEAP_WARNING_NO_ROOM_FOR_HEAP & 1))) {
    emheap_report_misuse(EMHEAP_WARNING_UNKNOWN_HEAP);
  }
  return heap;
}

// The statistics of the current stack in a custom heap. NULL if the profiler has stopped.
EMHEAP_ALWAYS_INLINE emheap_stack_stats *current_stack_in(emheap_thread *thread, uint32_t heap) {
  emheap_profile *profile = &emheap_state.profile;
  uint32_t node = emheap_current_node(thread);
  if (!emheap_lock()) {
    return NULL;
  }
  node = emheap_profile_child(profile, node, profile->heaps[heap].frame);
  uint32_t stack = emheap_profile_stack(profile, node, heap);
  emheap_unlock_and_warn();
  return emheap_stack_stats_at(&profile->stacks, stack);
}

void emheap_linked_heap_alloc(int handle, const void *block, size_t size) {
  emheap_thread *thread = emheap_enter();
  emheap_live_heap *heap = thread ? heap_for(handle) : NULL;
  if (!heap || !block || emheap_state.is_waiting) {
    return;
  }
  emheap_stack_stats *stack = current_stack_in(thread, heap->number);
  if (stack && emheap_capture_late(thread, stack)) {
    stack = emheap_note_twin(stack, current_stack_in(thread, heap->number));
  }
  if (!stack || !emheap_lock_shard(0)) {
    return;
  }
  emheap_add_result result = emheap_live_add(heap, (uintptr_t)block, size, stack);
  latest_serials[handle] = heap->serial;
  emheap_unlock_shard(0);
  if (result == EMHEAP_REPLACED) {
    emheap_report_misuse(EMHEAP_WARNING_HEAP_OVERLAP);
  } else if (result == EMHEAP_UNTRACKED) {
    emheap_print_warnings();
  }
  thread->growing_stack = thread->grown_bytes ? stack->id : 0;
  if (emheap_periodic_checks_are_due(thread)) {
    emheap_run_periodic_checks(thread, size);
  }
}

void emheap_linked_heap_free(int handle, const void *block) {
  emheap_live_heap *heap = emheap_enter() ? heap_for(handle) : NULL;
  if (!heap || !block || !emheap_lock_shard(0)) {
    return;
  }
  emheap_block_entry *entry = emheap_live_detach(heap, (uintptr_t)block);
  if (entry) {
    emheap_live_free(heap, (uintptr_t)block, entry, latest_serials[handle]);
  }
  emheap_unlock_shard(0);
  if (!entry) {
    emheap_report_unknown_block(emheap_this_thread(), heap, (uintptr_t)block);
  }
}
