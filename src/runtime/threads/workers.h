// Numbers the workers, and knows which have been terminated. A worker is one instance of the wasm
// module. JavaScript knows a worker by its *tag*, which the bridge gives it before any wasm runs.
#ifndef EMHEAP_RUNTIME_THREADS_WORKERS_H
#define EMHEAP_RUNTIME_THREADS_WORKERS_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __EMSCRIPTEN_SHARED_MEMORY__

#include "runtime/threads/worker_global.h"

EMHEAP_DECLARE_WORKER_GLOBAL(emheap_worker)
uint32_t emheap_new_worker_id(void);

// The calling worker's number. Never 0.
static inline uint32_t emheap_worker_id(void) {
  uint32_t id = (uint32_t)emheap_worker_get();
  return id ? id : emheap_new_worker_id();
}

// Notes that terminate() has been called on a worker, which may run on for a moment.
void emheap_note_termination(uint32_t tag);

// False when that is not known for certain.
bool emheap_worker_is_terminated(uint32_t id);

#else

static inline uint32_t emheap_worker_id(void) { return 1; }
static inline void emheap_note_termination(uint32_t tag) { (void)tag; }

#endif

#endif
