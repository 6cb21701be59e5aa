#include "track/program_break.h"

#include <emscripten/heap.h>
#include <errno.h>

#include "emheap.h"
#include "track/current_stack.h"
#include "track/stats.h"

emheap_break_users emheap_break;

// A sbrk that cannot succeed may abort the app, so it is never asked.
void *emheap_take_from_sbrk(size_t size) {
  if (size > INTPTR_MAX || size >= emscripten_get_heap_max() - emheap_program_break() ||
      emheap_break.chunk_count == EMHEAP_MOST_CHUNKS) {
    return NULL;
  }
  int saved = errno;
  void *chunk = emheap_real_sbrk((intptr_t)size);
  errno = saved;
  if ((intptr_t)chunk == -1) {
    return NULL;
  }
  emheap_break.chunks[emheap_break.chunk_count++] =
      (emheap_extent){(uintptr_t)chunk, (uintptr_t)chunk + size};
  return chunk;
}

// libc takes the increment to be unsigned where pointers have 32 bits, and rounds it up.
static int64_t as_rounded(intptr_t increment) {
  static const uintptr_t ALIGNMENT = _Alignof(max_align_t);
  uintptr_t rounded = ((uintptr_t)increment + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return (int64_t)rounded;
}

static void *move_break(emheap_thread *thread, intptr_t increment, uint64_t *account) {
  void *start = emheap_real_sbrk(increment);
  if ((intptr_t)start != -1 && increment != 0) {
    emheap_lock();
    *account += (uint64_t)as_rounded(increment);
    emheap_unlock();
    thread->grown_bytes += as_rounded(increment) > 0 ? (size_t)as_rounded(increment) : 0;
    thread->countdown = 0;
  }
  return start;
}

// See out_of_memory.h.
void *emheap_allocator_sbrk(intptr_t increment) {
  emheap_thread *thread = emheap_started_thread();
  uintptr_t now = emheap_program_break();
  uintptr_t wanted = now + (uintptr_t)increment;
  if (emheap_state.sbrk_aborts && wanted > now && wanted > emscripten_get_heap_max()) {
    thread->refused_sbrk = increment;
    errno = ENOMEM;
    return (void *)-1; // NOLINT(performance-no-int-to-ptr): sbrk's own sign of failure
  }
  return move_break(thread, increment, &emheap_break.allocator_bytes);
}

emheap_placed_block emheap_sbrk_block_after(uintptr_t address) {
  int heap = emheap_break.other_heap;
  return heap > 0 ? emheap_block_after(&emheap_state.custom_heaps[heap]->blocks, address)
                  : (emheap_placed_block){0};
}

void *emheap_allocator_sbrk64(int64_t increment) {
  return emheap_allocator_sbrk((intptr_t)increment);
}

void *emheap_track_sbrk(intptr_t increment) {
  char *start = move_break(emheap_started_thread(), increment, &emheap_break.other_bytes);
  if ((intptr_t)start != -1 && as_rounded(increment) > 0) {
    if (!emheap_break.other_heap) {
      emheap_break.other_heap = emheap_linked_heap_register("sbrk");
    }
    emheap_linked_heap_alloc(emheap_break.other_heap, start, (size_t)increment);
  }
  return start;
}

void emheap_note_growth(emheap_thread *thread, size_t request) {
  emheap_profile *profile = &emheap_state.profile;
  uint32_t row = thread->grown_bytes ? thread->growing_row : 0;
  if (thread->grown_bytes && !row && profile->ready) {
    row = emheap_current_row(thread)->number;
  }
  emheap_memory_growth growth = {.request = row ? request : 0, .row = row};
  emheap_lock();
  if (row) {
    uint64_t *effects = emheap_effects_of(profile, row)->now;
    effects[EMHEAP_GROWN_BYTES] += thread->grown_bytes;
    effects[EMHEAP_GROWN_TIMES]++;
    if (request > effects[EMHEAP_LARGEST_REQUEST]) {
      effects[EMHEAP_LARGEST_REQUEST] = request;
    }
  }
  growth.before = emheap_state.memory_seen;
  growth.after = emheap_state.memory_seen = emheap_memory_size();
  if (growth.after > growth.before) {
    growth.microseconds = emheap_microseconds();
    emheap_profile_add_growth(profile, growth);
  }
  emheap_unlock();
  thread->grown_bytes = 0;
  thread->growing_row = 0;
  if (growth.after > growth.before) {
    emheap_js_event(EMHEAP_EVENT_GROW, (double)growth.before, (double)growth.after);
  }
}
