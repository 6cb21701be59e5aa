// The profiler's state inside the app, and its start.
#ifndef EMHEAP_RUNTIME_H
#define EMHEAP_RUNTIME_H

#include "track/heap.h"

typedef enum { EMHEAP_ENGINE, EMHEAP_STAMPED, EMHEAP_VERIFY } emheap_stack_mode;

typedef struct {
  bool started;
  emheap_stack_mode mode; // the one really in use
  uintptr_t stack_watermark;
  uint64_t realloc_calls;
  uint64_t stack_mismatches;
  emheap_arena arena;
  emheap_profile profile;
  emheap_heap heap;
} emheap_runtime;

extern emheap_runtime emheap_state;

// Does nothing the second time. Wasm can be entered, and can allocate, before its constructors run.
void emheap_start(void);

#endif
