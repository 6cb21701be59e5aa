// What each worker keeps for itself. A worker in the pthread pool runs one thread after another.
#ifndef EMHEAP_THREAD_H
#define EMHEAP_THREAD_H

#include <stddef.h>

#include "profile/shadow_stack.h"
#include "track/sampler.h"

typedef enum { EMHEAP_ENGINE, EMHEAP_STAMPED, EMHEAP_VERIFY } emheap_stack_mode;

typedef struct {
  bool happened;
  uint32_t node;
  uint64_t size;
  uint64_t serial; // the heap's, at the time
} emheap_failure;

enum { EMHEAP_ENTRY_COUNTERS = 256 };

typedef struct {
  bool started;
  emheap_stack_mode mode; // the one really in use
  emheap_slot *base;      // of the shadow stack
  emheap_slot *limit;
  bool has_stale_slots;

  uint64_t latest_serial; // of its latest allocation; 0 if that was not sampled
  emheap_sampler sampler;
  uintptr_t stack_watermark;

  size_t mmap_length;    // of a mmap in progress, before libc rounds it up
  intptr_t refused_sbrk; // a request that would have aborted the app
  emheap_failure failure;

  bool has_root;
  int root_id; // the thread that `root` was made for
  uint32_t root;
  uint8_t entry_counts[EMHEAP_ENTRY_COUNTERS]; // for callers=sampled
} emheap_thread;

extern emheap_thread emheap_main_thread;

#ifdef __EMSCRIPTEN_SHARED_MEMORY__
// Never call it first under the lock.
emheap_thread *emheap_this_thread(void);
#else
static inline emheap_thread *emheap_this_thread(void) { return &emheap_main_thread; }
#endif

// Starts the profiler and this worker's part of it, where that has not happened. Wasm can be
// entered, and can allocate, before its constructors run.
emheap_thread *emheap_started_thread(void);

// The node that the thread's stacks begin at: its name, in a build with threads. Needs the lock.
uint32_t emheap_thread_root(emheap_thread *thread);

#endif
