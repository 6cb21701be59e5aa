// The locks around the profiler's tables. In a build without shared memory they compile to nothing.
//
// The live blocks are split into shards, so that threads which keep to their own blocks never meet.
// A shard's lock guards its blocks and the statistics of its stacks. The global lock guards the
// rest: the arena, the frames, the call tree and the heaps' usage. A thread may take the global
// lock while it holds a shard's lock, but not the other way round.
//
// The locks spin, because a browser's main thread may not block, and nothing is called under them
// that could wait for another thread. They also never wait for good, because a worker can be
// terminated, or overflow its stack, while it holds one. A lock whose heartbeat has stopped for a
// few seconds is stolen from its owner.
#ifndef EMHEAP_RUNTIME_THREADS_LOCK_H
#define EMHEAP_RUNTIME_THREADS_LOCK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __EMSCRIPTEN_SHARED_MEMORY__

#include "runtime/threads/worker_global.h"

// Each shard has its own index of the address space, so more of them would cost table memory.
enum { EMHEAP_SHARDS = 4 };

typedef struct {
  _Alignas(64) _Atomic uint32_t owner; // a worker id, or 0
  volatile uint32_t heartbeat;         // changes while the owner is making progress
} emheap_spin_lock;

// One for each shard, and then the global lock.
extern emheap_spin_lock emheap_locks[EMHEAP_SHARDS + 1];

// Whether a lock has ever been stolen. Its owner may have left an update half done.
extern bool emheap_lock_was_stolen;

EMHEAP_DECLARE_WORKER_GLOBAL(emheap_worker)

// The slow paths of emheap_worker_id and emheap_lock_shard.
uint32_t emheap_new_worker_id(void);
void emheap_lock_contended(emheap_spin_lock *lock, uint32_t worker);

// Keeps the locks that this worker holds from being stolen. Call it regularly during long work.
void emheap_heartbeat(void);

// A number for this instance of the wasm module, which is one worker. Never 0.
static inline uint32_t emheap_worker_id(void) {
  uint32_t id = (uint32_t)emheap_worker_get();
  return id ? id : emheap_new_worker_id();
}

static inline void emheap_lock_shard(uint32_t shard) {
  uint32_t worker = emheap_worker_id();
  if (!atomic_compare_exchange_strong(&emheap_locks[shard].owner, &(uint32_t){0}, worker)) {
    emheap_lock_contended(&emheap_locks[shard], worker);
  }
}

static inline void emheap_unlock_shard(uint32_t shard) {
  emheap_locks[shard].heartbeat++;
  atomic_store(&emheap_locks[shard].owner, 0);
}

#else

enum { EMHEAP_SHARDS = 1 };

static const bool emheap_lock_was_stolen = false;

static inline uint32_t emheap_worker_id(void) { return 1; }
static inline void emheap_heartbeat(void) {}
static inline void emheap_lock_shard(uint32_t shard) { (void)shard; }
static inline void emheap_unlock_shard(uint32_t shard) { (void)shard; }

#endif

// The global lock.
static inline void emheap_lock(void) { emheap_lock_shard(EMHEAP_SHARDS); }
static inline void emheap_unlock(void) { emheap_unlock_shard(EMHEAP_SHARDS); }

#endif
