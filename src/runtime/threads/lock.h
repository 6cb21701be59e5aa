// The locks around the profiler's tables. In a build without shared memory they compile to nothing.
//
// The live blocks are split into shards, so that threads which keep to their own blocks never meet.
// A shard's lock guards its blocks and the statistics of its stacks. The global lock guards the
// rest: the arena, the frames, the call tree and the heaps' usage. A thread may take the global
// lock while it holds a shard's lock, but not the other way round.
//
// The locks spin, because a browser's main thread may not block, and nothing is called under them
// that could wait for another thread. A thread that has waited for long reserves the lock, so that
// threads which allocate without pause cannot keep it out.
//
// A lock is never taken from an owner that could still run, because it may only be slow, or paused
// in a debugger. Nor does a thread wait for good. When a lock's heartbeat has stopped:
//
// - If its owner is known to have been terminated, the waiter takes the lock over.
// - If an exception has unwound its owner out of the profiler, the owner releases the lock when it
//   next waits for one, when it ends or, on the main thread, when it is next idle.
// - Otherwise the waiter stops the profiler after 20 seconds. So taking a lock can fail, and the
//   caller must then leave the tables alone and go back to the app.
#ifndef EMHEAP_RUNTIME_THREADS_LOCK_H
#define EMHEAP_RUNTIME_THREADS_LOCK_H

#include <stdatomic.h>

#include "runtime/threads/stop.h"
#include "runtime/threads/workers.h"

#define EMHEAP_CAN_FAIL __attribute__((warn_unused_result))

#ifdef __EMSCRIPTEN_SHARED_MEMORY__

// Each shard has its own index of the address space, so more of them would cost table memory.
enum { EMHEAP_SHARDS = 4 };

typedef struct {
  _Alignas(64) _Atomic uint32_t owner; // a worker id, a reservation, or 0
  volatile uint32_t heartbeat;         // changes while the owner is making progress
  volatile uint32_t when_released;     // what `owner` becomes then: a reservation, or 0
} emheap_spin_lock;

// One for each shard, and then the global lock.
extern emheap_spin_lock emheap_locks[EMHEAP_SHARDS + 1];

// Whether an owner has ever left without releasing a lock. It may have left an update half done.
extern bool emheap_lock_was_abandoned;

// The slow path of emheap_lock_shard.
bool emheap_lock_contended(uint32_t shard, uint32_t worker);

// Shows the waiters that this worker is making progress. Call it regularly during long work.
void emheap_heartbeat(void);

// Releases this worker's locks, from emheap_locks[first] on. It must not be using any of those.
void emheap_release_abandoned_locks(uint32_t first);

EMHEAP_CAN_FAIL static inline bool emheap_lock_shard(uint32_t shard) {
  uint32_t worker = emheap_worker_id();
  return atomic_compare_exchange_strong(&emheap_locks[shard].owner, &(uint32_t){0}, worker) ||
         emheap_lock_contended(shard, worker);
}

static inline void emheap_unlock_shard(uint32_t shard) {
  emheap_locks[shard].heartbeat++;
  atomic_store(&emheap_locks[shard].owner, emheap_locks[shard].when_released);
}

// The global lock.
EMHEAP_CAN_FAIL static inline bool emheap_lock(void) {
  return !emheap_is_stopped && emheap_lock_shard(EMHEAP_SHARDS);
}

#else

enum { EMHEAP_SHARDS = 1 };

static const bool emheap_lock_was_abandoned = false;

static inline void emheap_heartbeat(void) {}
static inline void emheap_release_abandoned_locks(uint32_t first) { (void)first; }
static inline void emheap_unlock_shard(uint32_t shard) { (void)shard; }
EMHEAP_CAN_FAIL static inline bool emheap_lock(void) { return true; }

EMHEAP_CAN_FAIL static inline bool emheap_lock_shard(uint32_t shard) {
  (void)shard;
  return true;
}

#endif

static inline void emheap_unlock(void) { emheap_unlock_shard(EMHEAP_SHARDS); }

#endif
