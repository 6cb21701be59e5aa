// Starts the profiler, and each worker's part of it. Wasm can be entered, and can allocate, before
// its constructors have run, so every way into the profiler gets its thread from here.
#ifndef EMHEAP_RUNTIME_STARTUP_STARTUP_H
#define EMHEAP_RUNTIME_STARTUP_STARTUP_H

#include "base/inline.h"
#include "runtime/threads/own_stack.h"
#include "runtime/threads/stop.h"
#include "runtime/threads/thread.h"

// The calling worker's state. Starts the profiler and the worker first, if that has not happened.
emheap_thread *emheap_started_thread(void);

// Ends the wait of a build with enabled=false. False if it was not waiting.
bool emheap_start_late(void);

// Makes the calling worker count its blocks. After a late start, its next allocation does this.
void emheap_begin_recording(emheap_thread *thread);

// emheap_this_thread is emheap_started_thread for the fast paths, except that in a build without
// threads it starts nothing: a thread that has not started has no fast path. Neither function may
// be called for the first time under the global lock.
#ifdef __EMSCRIPTEN_SHARED_MEMORY__
EMHEAP_DECLARE_WORKER_GLOBAL(emheap_current)
emheap_thread *emheap_new_thread(void);

static inline emheap_thread *emheap_this_thread(void) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer when it was stored
  emheap_thread *thread = (emheap_thread *)emheap_current_get();
  return thread ? thread : emheap_new_thread();
}
#else
static inline emheap_thread *emheap_this_thread(void) { return &emheap_main_thread; }
#endif

static inline bool emheap_on_main_thread(void) {
  return emheap_this_thread() == &emheap_main_thread;
}

// The slow path of emheap_enter.
void emheap_check_own_stack(const emheap_thread *thread);

// The same as emheap_started_thread, but also makes sure that the profiler's own C stack has room
// for one more call. NULL if the profiler has stopped, and the caller must go back to the app.
EMHEAP_ALWAYS_INLINE emheap_thread *emheap_enter(void) {
  emheap_thread *thread = emheap_this_thread();
  if (!thread->started) {
    emheap_started_thread();
  }
  if (emheap_own_stack_used() > EMHEAP_OWN_STACK_PER_CALL) {
    emheap_check_own_stack(thread);
  }
  return emheap_is_stopped ? NULL : thread;
}

#endif
