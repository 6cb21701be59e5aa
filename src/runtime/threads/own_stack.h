// The profiler's own C stack, of which each worker has one.
//
// The app's C stack may be a fiber's, with a few hundred bytes left, and a snapshot needs some
// thousands. So the link flag renames __stack_pointer to emheap_own_c_sp in the runtime's object
// files, and their frames go here. The app's stack pointer is never moved, so code of the app that
// the profiler calls, such as a sink, runs on the app's stack as usual.
//
// The folders that sources.json lists under "on_app_stack" are not renamed. They are the way in:
// they keep their frames small, and call emheap_enter (startup/startup.h) before any other code.
#ifndef EMHEAP_RUNTIME_THREADS_OWN_STACK_H
#define EMHEAP_RUNTIME_THREADS_OWN_STACK_H

#include <stddef.h>

#include "runtime/threads/worker_global.h"

enum {
  EMHEAP_OWN_STACK_SIZE = 32 * 1024,
  // The most that one call into the profiler may use. A listener or a sink can make another.
  EMHEAP_OWN_STACK_PER_CALL = 8 * 1024,
  EMHEAP_OWN_STACK_ALIGNMENT = 16,
};

// The stack grows from its base toward lower addresses. The pointer's name must be as long as
// "__stack_pointer".
EMHEAP_DECLARE_WORKER_GLOBAL(emheap_own_c_sp)
EMHEAP_DECLARE_WORKER_GLOBAL(emheap_own_stack_base)

// Makes the `size` bytes at `memory` this worker's own stack. None of its frames may be in use.
static inline void emheap_use_own_stack(void *memory, size_t size) {
  uintptr_t base = ((uintptr_t)memory + size) & ~(uintptr_t)(EMHEAP_OWN_STACK_ALIGNMENT - 1);
  emheap_own_stack_base_set(base);
  emheap_own_c_sp_set(base);
}

static inline size_t emheap_own_stack_used(void) {
  return emheap_own_stack_base_get() - emheap_own_c_sp_get();
}

#endif
