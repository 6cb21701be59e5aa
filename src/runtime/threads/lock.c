#include "runtime/threads/lock.h"

#ifdef __EMSCRIPTEN_SHARED_MEMORY__

#include "runtime/host/imports.h"

enum { SPINS = 400, NAP_NANOSECONDS = 50 * 1000 };

// In milliseconds. A thread that has waited this long reserves the lock.
static const double RESERVE_AFTER = 2;
// These count from the last change in the lock's heartbeat.
static const double RESERVATION_LASTS = 20;   // After that, any waiter may have the lock.
static const double TERMINATION_TAKES = 3000; // A browser lets a worker run on for two seconds.
static const double STOP_AFTER = 20000;
// More time than this between two readings of the clock means that the waiter stood still too.
static const double LONGEST_STEP = 250;

// Set in `owner` while the lock is free, but kept for the worker in the other bits.
#define RESERVED UINT32_C(0x80000000)

emheap_spin_lock emheap_locks[EMHEAP_SHARDS + 1];
bool emheap_lock_was_abandoned;

void emheap_heartbeat(void) {
  uint32_t worker = emheap_worker_id();
  for (int i = 0; i <= EMHEAP_SHARDS; i++) {
    if (atomic_load(&emheap_locks[i].owner) == worker) {
      emheap_locks[i].heartbeat++;
    }
  }
}

void emheap_release_abandoned_locks(uint32_t first) {
  for (uint32_t i = first; i <= EMHEAP_SHARDS; i++) {
    if (atomic_load(&emheap_locks[i].owner) == emheap_worker_id()) {
      emheap_lock_was_abandoned = true;
      emheap_unlock_shard(i);
    }
  }
}

// One worker's wait for one lock. The times are in milliseconds.
typedef struct {
  double clock; // at its latest reading, or 0
  double waited;
  double stalled; // since `heartbeat` or `owner_is_terminated` changed
  uint32_t heartbeat;
  bool owner_is_terminated;
  bool has_asked; // the main thread to look for locks that it has abandoned
} lock_wait;

static void read_clock(lock_wait *wait, const emheap_spin_lock *lock, uint32_t owner) {
  double now = emheap_js_now();
  double step = wait->clock > 0 ? __builtin_fmin(now - wait->clock, LONGEST_STEP) : 0;
  uint32_t heartbeat = lock->heartbeat;
  bool is_terminated = emheap_worker_is_terminated(owner);
  bool is_same = heartbeat == wait->heartbeat && is_terminated == wait->owner_is_terminated;
  wait->clock = now;
  wait->waited += step;
  wait->stalled = is_same ? wait->stalled + step : 0;
  wait->heartbeat = heartbeat;
  wait->owner_is_terminated = is_terminated;
}

static bool take_from(emheap_spin_lock *lock, uint32_t owner, uint32_t worker) {
  if (!atomic_compare_exchange_strong(&lock->owner, &owner, worker)) {
    return false;
  }
  lock->heartbeat++;
  if (lock->when_released == owner || lock->when_released == (RESERVED | worker)) {
    lock->when_released = 0;
  }
  return true;
}

bool emheap_lock_contended(uint32_t shard, uint32_t worker) {
  emheap_spin_lock *lock = &emheap_locks[shard];
  lock_wait wait = {0};
  if (!emheap_is_stopped) {
    emheap_release_abandoned_locks(shard); // Locks are taken in order, so these are not in use.
  }
  for (uint32_t spin = 1; !emheap_is_stopped; spin++) {
    uint32_t owner = atomic_load(&lock->owner);
    if ((owner == 0 || owner == (RESERVED | worker)) && take_from(lock, owner, worker)) {
      return true;
    }
    if (owner == 0 || spin % SPINS != 0) {
      continue;
    }
    read_clock(&wait, lock, owner);
    if (owner & RESERVED && wait.stalled > RESERVATION_LASTS && take_from(lock, owner, worker)) {
      return true;
    }
    if (wait.stalled > TERMINATION_TAKES && wait.owner_is_terminated &&
        take_from(lock, owner, worker)) {
      emheap_lock_was_abandoned = true;
      return true;
    }
    if (wait.stalled > TERMINATION_TAKES && !wait.has_asked) {
      wait.has_asked = true;
      emheap_js_lock_stalled();
    }
    if (wait.stalled > STOP_AFTER) {
      emheap_stop("A thread has stood still inside the profiler for 20 seconds.");
    }
    if (wait.waited > RESERVE_AFTER) {
      lock->when_released = RESERVED | worker;
    }
    emheap_heartbeat();
    // With more threads than cores, spinning on would only keep the owner from running.
    if (emheap_js_option(EMHEAP_OPTION_CAN_WAIT) != 0) {
      __builtin_wasm_memory_atomic_wait32((int *)&lock->owner, (int)owner, NAP_NANOSECONDS);
    }
  }
  return false;
}

#endif
