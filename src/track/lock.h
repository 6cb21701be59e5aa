// The one lock around the tables. Without shared memory it is nothing.
//
// It spins, because a browser's main thread may not block, and nothing is called under it that
// could wait for another thread. It also never waits for good: a worker can be terminated, or
// overflow its stack, while it holds the lock.
#ifndef EMHEAP_LOCK_H
#define EMHEAP_LOCK_H

#include <stdatomic.h>
#include <stdint.h>

#ifdef __EMSCRIPTEN_SHARED_MEMORY__

extern _Atomic uint32_t emheap_lock_owner;

// A number for this instance of the module, which is one worker. Never 0.
uint32_t emheap_worker_number(void);

void emheap_lock_contended(uint32_t worker);

static inline void emheap_lock(void) {
  uint32_t worker = emheap_worker_number();
  if (!atomic_compare_exchange_strong(&emheap_lock_owner, &(uint32_t){0}, worker)) {
    emheap_lock_contended(worker);
  }
}

static inline void emheap_unlock(void) { atomic_store(&emheap_lock_owner, 0); }

#else

static inline uint32_t emheap_worker_number(void) { return 1; }
static inline void emheap_lock(void) {}
static inline void emheap_unlock(void) {}

#endif
#endif
