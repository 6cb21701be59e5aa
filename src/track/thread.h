// What each worker keeps for itself. A worker in the pthread pool runs one thread after another.
#ifndef EMHEAP_THREAD_H
#define EMHEAP_THREAD_H

#include <stddef.h>

#include "profile/shadow_stack.h"
#include "track/lock.h"
#include "track/sampler.h"
#include "track/worker_global.h"

typedef enum { EMHEAP_ENGINE, EMHEAP_STAMPED, EMHEAP_VERIFY } emheap_stack_mode;

typedef struct {
  bool happened;
  uint32_t node;
  uint64_t size;
  uint64_t clock; // see out_of_memory.c
} emheap_failure;

// See recent.h.
typedef struct {
  uint64_t key;
  emheap_ledger_row *row;
  uint32_t known;
} emheap_recent_stack;

enum { EMHEAP_ENTRY_COUNTERS = 256 };

typedef struct emheap_thread {
  bool started;
  emheap_stack_mode mode; // the one really in use
  emheap_slot *base;      // of the shadow stack
  emheap_slot *limit;
  bool has_stale_slots;
  uint32_t outermost_header; // what the header of an entry with no wasm outside it knows at once
  bool is_usual;             // started, with stamps, and not sampled
  emheap_slot *usual_limit;  // NULL under stacks=verify, which must see every allocation
  emheap_recent_stack *recent;
  uint32_t recent_shift;

  uint32_t shard;         // where it last put a block, and so looks for one first
  uint64_t latest_serial; // of its latest allocation; 0 if that was not sampled
  emheap_sampler sampler;
  uintptr_t stack_watermark;
  uintptr_t stack_pointer; // at its latest call to the profiler, or allocation under threads
  uintptr_t stack_base;
  uintptr_t stack_end;
  struct emheap_thread *next; // The list starts at the main thread.

  // See watch.c.
  int32_t countdown;
  int32_t stride;
  double last_look;

  size_t mmap_length;    // of a mmap in progress, before libc rounds it up
  intptr_t refused_sbrk; // a request that would have aborted the app
  size_t grown_bytes;    // by which the allocation in progress has moved the program break
  uint32_t growing_row;  // its row, if it is a custom heap's
  emheap_failure failure;

  bool has_root;
  int root_id; // the thread that `root` was made for
  uint32_t root;
  uint32_t uncaptured; // the root's child for entries that callers=sampled passes over
  uint8_t entry_counts[EMHEAP_ENTRY_COUNTERS]; // for callers=sampled
} emheap_thread;

extern emheap_thread emheap_main_thread;

#ifdef __EMSCRIPTEN_SHARED_MEMORY__
EMHEAP_DECLARE_WORKER_GLOBAL(emheap_current)
emheap_thread *emheap_new_thread(void);

// Never call it first under the lock.
static inline emheap_thread *emheap_this_thread(void) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr): it was a pointer when it was stored
  emheap_thread *thread = (emheap_thread *)emheap_current_get();
  return thread ? thread : emheap_new_thread();
}
#else
static inline emheap_thread *emheap_this_thread(void) { return &emheap_main_thread; }
#endif

// Starts the profiler and this worker's part of it, where that has not happened. Wasm can be
// entered, and can allocate, before its constructors run.
emheap_thread *emheap_started_thread(void);

// For the profiler's entry points, which must have no frame of their own yet.
__attribute__((always_inline)) static inline void emheap_note_stack_pointer(void) {
  emheap_started_thread()->stack_pointer = emheap_stack_pointer();
}

// The node that the thread's stacks begin at: its name, in a build with threads. It needs the
// lock.
uint32_t emheap_thread_root(emheap_thread *thread);

#endif
