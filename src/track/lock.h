// The locks around the tables. Without shared memory they are nothing.
//
// The live blocks are split into shards, so that threads which keep to their own blocks never meet.
// A shard's lock guards its blocks and the ledger rows of its stacks. "The lock" guards the rest:
// the arena, the frames, the call tree and the heaps' levels. It may be taken under a shard's lock,
// and not the other way round.
//
// They spin, because a browser's main thread may not block, and nothing is called under them that
// could wait for another thread. They also never wait for good: a worker can be terminated, or
// overflow its stack, while it holds one.
#ifndef EMHEAP_LOCK_H
#define EMHEAP_LOCK_H

#include <stdatomic.h>
#include <stdint.h>

#ifdef __EMSCRIPTEN_SHARED_MEMORY__

#include "track/worker_global.h"

// Each shard has its own index of the address space, so more of them would cost table memory.
enum { EMHEAP_SHARDS = 4 };

typedef struct {
  _Alignas(64) _Atomic uint32_t owner;
  volatile uint32_t signs_of_life;
} emheap_spin_lock;

extern emheap_spin_lock emheap_locks[EMHEAP_SHARDS + 1];

EMHEAP_DECLARE_WORKER_GLOBAL(emheap_worker)

uint32_t emheap_new_worker_number(void);

// For a worker that holds locks for long, or waits for another: the others must not take them.
void emheap_show_life(void);

void emheap_lock_contended(emheap_spin_lock *lock, uint32_t worker);

// A number for this instance of the module, which is one worker. Never 0.
static inline uint32_t emheap_worker_number(void) {
  uint32_t number = (uint32_t)emheap_worker_get();
  return number ? number : emheap_new_worker_number();
}

static inline void emheap_lock_shard(uint32_t shard) {
  uint32_t worker = emheap_worker_number();
  if (!atomic_compare_exchange_strong(&emheap_locks[shard].owner, &(uint32_t){0}, worker)) {
    emheap_lock_contended(&emheap_locks[shard], worker);
  }
}

static inline void emheap_unlock_shard(uint32_t shard) {
  emheap_locks[shard].signs_of_life++;
  atomic_store(&emheap_locks[shard].owner, 0);
}

#else

enum { EMHEAP_SHARDS = 1 };

static inline uint32_t emheap_worker_number(void) { return 1; }
static inline void emheap_show_life(void) {}
static inline void emheap_lock_shard(uint32_t shard) { (void)shard; }
static inline void emheap_unlock_shard(uint32_t shard) { (void)shard; }

#endif

static inline void emheap_lock(void) { emheap_lock_shard(EMHEAP_SHARDS); }
static inline void emheap_unlock(void) { emheap_unlock_shard(EMHEAP_SHARDS); }

#endif
