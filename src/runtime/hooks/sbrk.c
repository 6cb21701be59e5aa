// The hooks on sbrk: one for the allocator's calls, and one for the app's own.
#include <emscripten/heap.h>
#include <errno.h>
#include <unistd.h>

#include "emheap.h"
#include "runtime/startup/startup.h"
#include "runtime/state/program_break.h"
#include "runtime/state/state.h"

// How far libc really moves the break. It rounds the increment up, and takes it to be unsigned
// where pointers have 32 bits.
static int64_t as_rounded(intptr_t increment) {
  static const uintptr_t ALIGNMENT = _Alignof(max_align_t);
  uintptr_t rounded = ((uintptr_t)increment + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return (int64_t)rounded;
}

// Adds the bytes to `owner_bytes`, and makes the periodic checks charge them to a stack at the end
// of the allocation in progress.
static void *move_break(emheap_thread *thread, intptr_t increment, uint64_t *owner_bytes) {
  void *start = emheap_real_sbrk(increment);
  if ((intptr_t)start != -1 && increment != 0 && emheap_lock()) {
    *owner_bytes += (uint64_t)as_rounded(increment);
    emheap_unlock();
    thread->grown_bytes += as_rounded(increment) > 0 ? (size_t)as_rounded(increment) : 0;
    thread->allocations_until_checks = 0;
  }
  return start;
}

// The link flag renames the allocator's calls of sbrk to this. An increment that would abort the
// app is refused for now; inspect/out_of_memory.h says why.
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

// The emmalloc of later Emscriptens calls this form.
void *emheap_allocator_sbrk64(int64_t increment) {
  return emheap_allocator_sbrk((intptr_t)increment);
}

// Reports the app's own sbrk as a block of a custom heap named "sbrk". The rewriter knows by name
// that this function reads the call stack, so it must stay a function.
__attribute__((noinline)) void *emheap_track_sbrk(intptr_t increment) {
  char *start = move_break(emheap_started_thread(), increment, &emheap_break.app_bytes);
  if ((intptr_t)start != -1 && as_rounded(increment) > 0) {
    if (!emheap_break.app_heap) {
      emheap_break.app_heap = emheap_linked_heap_register("sbrk");
    }
    emheap_linked_heap_alloc(emheap_break.app_heap, start, (size_t)increment);
  }
  return start;
}

__attribute__((weak)) void *sbrk(intptr_t increment) { return emheap_track_sbrk(increment); }

__attribute__((weak)) int brk(void *end) {
  intptr_t increment = (intptr_t)((uintptr_t)end - emheap_program_break());
  return (intptr_t)emheap_track_sbrk(increment) == -1 ? -1 : 0;
}
