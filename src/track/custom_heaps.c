// The app's own pools and arenas: emheap_heap_* in the public header. They are never sampled.
#include "emheap.h"
#include "track/current_stack.h"
#include "track/warnings.h"

// The handle of a heap that there was no room for. Its calls are no misuse, and do nothing.
enum { NO_ROOM = -1 };

static emheap_live_heap *heaps[EMHEAP_MOST_HEAPS];

int emheap_linked_heap_register(const char *name) {
  emheap_started_thread();
  emheap_lock();
  uint32_t number =
      emheap_profile_heap_named(&emheap_state.profile, emheap_string_of(name ? name : "unnamed"));
  if (number && !heaps[number]) {
    heaps[number] = emheap_arena_take(&emheap_state.arena, sizeof(emheap_live_heap));
    if (heaps[number]) {
      emheap_live_init(heaps[number], &emheap_state.profile, number);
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
  emheap_live_heap *heap = handle > 0 && handle < EMHEAP_MOST_HEAPS ? heaps[handle] : NULL;
  if (!heap && (handle != NO_ROOM || !(emheap_state.causes >> EMHEAP_CAUSE_NO_ROOM_FOR_HEAP & 1))) {
    emheap_note_misuse(EMHEAP_CAUSE_UNKNOWN_HEAP);
  }
  return heap;
}

void emheap_linked_heap_alloc(int handle, const void *block, size_t size) {
  emheap_thread *thread = emheap_started_thread();
  emheap_profile *profile = &emheap_state.profile;
  emheap_lock();
  emheap_live_heap *heap = heap_for(handle);
  if (heap && block) {
    uint32_t node =
        emheap_profile_child(profile, emheap_current_node(thread), profile->heaps[handle].frame);
    if (emheap_live_add(heap, (uintptr_t)block, size, node)) {
      emheap_note_misuse(EMHEAP_CAUSE_HEAP_OVERLAP);
    }
  }
  emheap_unlock_and_warn();
}

void emheap_linked_heap_free(int handle, const void *block) {
  emheap_started_thread();
  emheap_lock();
  emheap_live_heap *heap = heap_for(handle);
  if (heap && block) {
    uint32_t id = emheap_live_detach(heap, (uintptr_t)block);
    if (id) {
      emheap_live_retire(heap, id, heap->serial);
    } else {
      emheap_note_unknown_block(heap);
    }
  }
  emheap_unlock_and_warn();
}
