#include "track/lock.h"

#ifdef __EMSCRIPTEN_SHARED_MEMORY__

#include "track/js.h"
#include "track/runtime.h"

enum { SPINS = 400, NAP_NANOSECONDS = 50 * 1000, ABANDONED_MILLISECONDS = 3000 };

emheap_spin_lock emheap_locks[EMHEAP_SHARDS + 1];

EMHEAP_DEFINE_WORKER_GLOBAL(emheap_worker)

uint32_t emheap_new_worker_number(void) {
  static _Atomic uint32_t count;
  emheap_worker_set(++count);
  return (uint32_t)emheap_worker_get();
}

static bool take_from(emheap_spin_lock *lock, uint32_t owner, uint32_t worker) {
  return atomic_compare_exchange_strong(&lock->owner, &owner, worker);
}

void emheap_show_life(void) {
  uint32_t worker = emheap_worker_number();
  for (int i = 0; i <= EMHEAP_SHARDS; i++) {
    if (atomic_load(&emheap_locks[i].owner) == worker) {
      emheap_locks[i].signs_of_life++;
    }
  }
}

void emheap_lock_contended(emheap_spin_lock *lock, uint32_t worker) {
  uint32_t seen = 0;
  double since = 0;
  for (uint32_t spin = 1;; spin++) {
    uint32_t owner = atomic_load(&lock->owner);
    if (owner == 0) {
      if (take_from(lock, 0, worker)) {
        return;
      }
    } else if (owner == worker || spin % SPINS == 0) {
      double now = emheap_js_now();
      since = since > 0 && seen == lock->signs_of_life ? since : now;
      seen = lock->signs_of_life;
      if ((owner == worker || now - since > (double)ABANDONED_MILLISECONDS) &&
          take_from(lock, owner, worker)) {
        lock->signs_of_life++;
        emheap_state.profile.interrupted = true;
        return;
      }
      emheap_show_life();
      // With more threads than cores, spinning on would only keep the owner from running.
      if (emheap_js_option(EMHEAP_OPTION_CAN_WAIT) != 0) {
        __builtin_wasm_memory_atomic_wait32((int *)&lock->owner, (int)owner, NAP_NANOSECONDS);
      }
    }
  }
}

#endif
