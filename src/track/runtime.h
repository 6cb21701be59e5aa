// The profiler's state inside the app, which all threads share under the lock.
#ifndef EMHEAP_RUNTIME_H
#define EMHEAP_RUNTIME_H

#include "track/live_heap.h"

// In the order of the option's values.
typedef enum { EMHEAP_CALLERS_ALL, EMHEAP_CALLERS_SAMPLED, EMHEAP_CALLERS_NONE } emheap_callers;

typedef struct {
  emheap_callers callers;
  bool has_side_modules;
  bool sbrk_aborts; // when the memory is full
  uint32_t token;   // a random number that tells this app's workers from another's
  uint64_t random;

  uint32_t causes; // see warnings.h
  uint64_t realloc_calls;
  uint64_t stack_mismatches;
  uint64_t misuses;
  emheap_arena arena;
  emheap_profile profile;
  emheap_live_heap heap;
} emheap_runtime;

extern emheap_runtime emheap_state;

// For thread.c, which calls it once.
void emheap_start(void);

#endif
