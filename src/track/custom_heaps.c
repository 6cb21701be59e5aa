// The app's own pools and arenas: emheap_heap_* in the public header. They are never sampled.
#include "emheap.h"
#include "track/current_stack.h"
#include "track/warnings.h"
#include "track/watch.h"

// The handle of a heap that there was no room for. Its calls are no misuse, and do nothing.
enum { NO_ROOM = -1 };

static uint64_t latest_serials[EMHEAP_MOST_HEAPS];

int emheap_linked_heap_register(const char *name) {
  emheap_live_heap **heaps = emheap_state.custom_heaps;
  emheap_started_thread();
  emheap_lock();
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
    emheap_note_cause(EMHEAP_CAUSE_NO_ROOM_FOR_HEAP);
  }
  emheap_unlock_and_warn();
  return handle;
}

static emheap_live_heap *heap_for(int handle) {
  emheap_live_heap *heap =
      handle > 0 && handle < EMHEAP_MOST_HEAPS ? emheap_state.custom_heaps[handle] : NULL;
  if (!heap && (handle != NO_ROOM || !(emheap_state.causes >> EMHEAP_CAUSE_NO_ROOM_FOR_HEAP & 1))) {
    emheap_warn_of_misuse(EMHEAP_CAUSE_UNKNOWN_HEAP);
  }
  return heap;
}

void emheap_linked_heap_alloc(int handle, const void *block, size_t size) {
  emheap_thread *thread = emheap_started_thread();
  emheap_profile *profile = &emheap_state.profile;
  emheap_live_heap *heap = heap_for(handle);
  if (!heap || !block) {
    return;
  }
  uint32_t node = emheap_current_node(thread);
  emheap_lock();
  node = emheap_profile_child(profile, node, profile->heaps[handle].frame);
  uint32_t row = emheap_profile_row(profile, node, heap->number);
  emheap_unlock_and_warn();

  emheap_lock_shard(0);
  emheap_addition result =
      emheap_live_add(heap, (uintptr_t)block, size, emheap_ledger_row_at(&profile->ledger, row));
  latest_serials[handle] = heap->serial;
  emheap_unlock_shard(0);
  if (result == EMHEAP_REPLACED) {
    emheap_warn_of_misuse(EMHEAP_CAUSE_HEAP_OVERLAP);
  } else if (result == EMHEAP_UNTRACKED) {
    emheap_warn_of_news();
  }
  thread->growing_row = thread->grown_bytes ? row : 0;
  if (emheap_is_time_to_look(thread)) {
    emheap_look_around(thread, size);
  }
}

void emheap_linked_heap_free(int handle, const void *block) {
  emheap_started_thread();
  emheap_live_heap *heap = heap_for(handle);
  if (!heap || !block) {
    return;
  }
  emheap_lock_shard(0);
  emheap_block *record = emheap_live_detach(heap, (uintptr_t)block);
  if (record) {
    emheap_live_retire(heap, (uintptr_t)block, record, latest_serials[handle]);
  }
  emheap_unlock_shard(0);
  if (!record) {
    emheap_warn_of_unknown_block(heap);
  }
}
