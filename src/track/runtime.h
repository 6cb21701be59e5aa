// The profiler's state inside the app, which all threads share under the locks.
#ifndef EMHEAP_RUNTIME_H
#define EMHEAP_RUNTIME_H

#include "track/live_heap.h"

// In the order of the option's values.
typedef enum { EMHEAP_CALLERS_ALL, EMHEAP_CALLERS_SAMPLED, EMHEAP_CALLERS_NONE } emheap_callers;

typedef struct {
  _Alignas(64) emheap_live_heap heap;
  uint64_t realloc_calls;
} emheap_shard;

typedef struct {
  emheap_callers callers;
  bool has_side_modules;
  bool sbrk_aborts; // when the memory is full
  uint32_t token;   // a random number that tells this app's workers from another's
  uint64_t random;
  double start_time;
  int64_t limit; // of malloc's level
  uint64_t memory_seen;
  uintptr_t stack_base; // the main thread's
  uintptr_t stack_end;

  uint32_t causes; // see warnings.h
  uint64_t stack_mismatches;
  uint64_t misuses;
  emheap_arena arena;
  emheap_profile profile;
  emheap_live_heap *custom_heaps[EMHEAP_MOST_HEAPS]; // under the first shard's lock
  emheap_shard shards[EMHEAP_SHARDS];
} emheap_runtime;

extern emheap_runtime emheap_state;

// For thread.c, which calls it once.
void emheap_start(void);

// Since the start. It needs the lock, and never goes back, although each thread has its own clock.
uint64_t emheap_microseconds(void);

// Takes every lock and brings the levels up to date, for a view of the whole profile.
void emheap_freeze(void);
void emheap_thaw(void);

#endif
