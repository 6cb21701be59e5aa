#include "track/lock.h"

#ifdef __EMSCRIPTEN_SHARED_MEMORY__

#include "track/js.h"
#include "track/runtime.h"
#include "track/worker_global.h"

enum { SPINS = 400, NAP_NANOSECONDS = 50 * 1000, ABANDONED_MILLISECONDS = 3000 };

_Alignas(64) _Atomic uint32_t emheap_lock_owner;

EMHEAP_DEFINE_WORKER_GLOBAL(emheap_worker)

uint32_t emheap_worker_number(void) {
  static _Atomic uint32_t count;
  if (!emheap_worker_get()) {
    emheap_worker_set(++count);
  }
  return (uint32_t)emheap_worker_get();
}

static bool take_from(uint32_t owner, uint32_t worker) {
  return atomic_compare_exchange_strong(&emheap_lock_owner, &owner, worker);
}

// The owner is taken to be gone when it has been seen at every look, and no block has been counted.
static uint64_t progress(uint32_t owner) {
  return owner + emheap_state.heap.serial +
         emheap_state.heap.tally->metrics[EMHEAP_LIVE_BLOCKS] * 65536;
}

void emheap_lock_contended(uint32_t worker) {
  uint64_t seen = 0;
  double since = 0;
  for (uint32_t spin = 1;; spin++) {
    uint32_t owner = atomic_load(&emheap_lock_owner);
    if (owner == 0) {
      seen = 0;
      if (take_from(0, worker)) {
        return;
      }
    } else if (owner == worker || spin % SPINS == 0) {
      double now = emheap_js_now();
      since = seen == progress(owner) ? since : now;
      seen = progress(owner);
      if ((owner == worker || now - since > (double)ABANDONED_MILLISECONDS) &&
          take_from(owner, worker)) {
        emheap_state.profile.interrupted = true;
        return;
      }
      // With more threads than cores, spinning on would only keep the owner from running.
      if (emheap_js_option(EMHEAP_OPTION_CAN_WAIT) != 0) {
        __builtin_wasm_memory_atomic_wait32((int *)&emheap_lock_owner, (int)owner, NAP_NANOSECONDS);
      }
    }
  }
}

#endif
