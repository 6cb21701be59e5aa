#include "runtime/threads/lock.h"

#ifdef __EMSCRIPTEN_SHARED_MEMORY__

#include "runtime/host/imports.h"

enum { SPINS = 400, NAP_NANOSECONDS = 50 * 1000, ABANDONED_MILLISECONDS = 3000 };

emheap_spin_lock emheap_locks[EMHEAP_SHARDS + 1];
bool emheap_lock_was_stolen;

EMHEAP_DEFINE_WORKER_GLOBAL(emheap_worker)

uint32_t emheap_new_worker_id(void) {
  static _Atomic uint32_t count;
  emheap_worker_set(++count);
  return (uint32_t)emheap_worker_get();
}

static bool take_from(emheap_spin_lock *lock, uint32_t owner, uint32_t worker) {
  return atomic_compare_exchange_strong(&lock->owner, &owner, worker);
}

void emheap_heartbeat(void) {
  uint32_t worker = emheap_worker_id();
  for (int i = 0; i <= EMHEAP_SHARDS; i++) {
    if (atomic_load(&emheap_locks[i].owner) == worker) {
      emheap_locks[i].heartbeat++;
    }
  }
}

void emheap_lock_contended(emheap_spin_lock *lock, uint32_t worker) {
  uint32_t seen = 0; // the owner's heartbeat,
  double since = 0;  // and when it last changed
  for (uint32_t spin = 1;; spin++) {
    uint32_t owner = atomic_load(&lock->owner);
    if (owner == 0) {
      if (take_from(lock, 0, worker)) {
        return;
      }
    } else if (owner == worker || spin % SPINS == 0) {
      double now = emheap_js_now();
      since = since > 0 && seen == lock->heartbeat ? since : now;
      seen = lock->heartbeat;
      // A worker finds itself the owner after an exception has unwound it out of the profiler.
      if ((owner == worker || now - since > (double)ABANDONED_MILLISECONDS) &&
          take_from(lock, owner, worker)) {
        lock->heartbeat++;
        emheap_lock_was_stolen = true;
        return;
      }
      emheap_heartbeat();
      // With more threads than cores, spinning on would only keep the owner from running.
      if (emheap_js_option(EMHEAP_OPTION_CAN_WAIT) != 0) {
        __builtin_wasm_memory_atomic_wait32((int *)&lock->owner, (int)owner, NAP_NANOSECONDS);
      }
    }
  }
}

#endif
