// The profiler's state inside the app, which all threads share. threads/lock.h says which lock
// guards what.
#ifndef EMHEAP_RUNTIME_STATE_STATE_H
#define EMHEAP_RUNTIME_STATE_STATE_H

#include "runtime/blocks/live_heap.h"
#include "runtime/host/imports.h"
#include "runtime/threads/own_stack.h"

typedef struct {
  _Alignas(64) emheap_live_heap heap;
  uint64_t realloc_calls;
} emheap_shard;

typedef struct {
  emheap_shard shards[EMHEAP_SHARDS]; // first, so that aligning them takes no padding

  emheap_callers callers;
  bool starts_late;         // by enabled=false, so that the first blocks are in no table
  volatile bool is_waiting; // for that start
  bool has_side_modules;
  bool sbrk_aborts;     // when the memory is full
  uint32_t instance_id; // a random number that tells this app's workers from another app's
  uint32_t warnings;    // a bit for each emheap_warning that has been raised
  uint64_t random;      // seeds each thread's sampler
  double start_time;    // as emheap_js_now gave it
  int64_t limit;        // setLimit's, in the unit of malloc's heap usage; INT64_MAX when disarmed
  uint64_t known_memory_size; // the linear memory's, when its growth was last recorded
  uintptr_t c_stack_base;     // the main thread's
  uintptr_t c_stack_end;

  uint64_t stack_mismatches;
  uint64_t misuses;
  emheap_arena arena;
  emheap_profile profile;
  emheap_live_heap *custom_heaps[EMHEAP_MAX_HEAPS]; // guarded by the first shard's lock

  // These are in this struct, which the scan for the heap graph skips, because they hold addresses.
  char main_own_stack[EMHEAP_OWN_STACK_SIZE];
  char startup_stack[EMHEAP_SHARDS > 1 ? 1024 : 1]; // for a new worker, under the global lock
} emheap_shared_state;

extern emheap_shared_state emheap_state;

// The link flag sets this for the folders that sources.json lists under "on_app_stack", if the
// build samples. malloc and free then have only the fast paths for sampling.
#ifndef EMHEAP_ONLY_SAMPLES
#define EMHEAP_ONLY_SAMPLES 0
#endif

// For each shard of such a build. No other build links them.
extern emheap_address_filter emheap_filters[EMHEAP_SHARDS];

// The time since start-up. It never goes back, although each thread has its own clock. The caller
// holds the global lock.
uint64_t emheap_microseconds(void);

// Takes every lock and flushes the shards' batches, for a consistent view of the whole profile.
EMHEAP_CAN_FAIL bool emheap_lock_all(void);
void emheap_unlock_all(void);

// Advances by EMHEAP_SHARDS with each block that is counted.
static inline uint64_t emheap_allocation_clock(void) {
  uint64_t sum = 0;
  for (uint32_t shard = 0; shard < EMHEAP_SHARDS; shard++) {
    sum += emheap_state.shards[shard].heap.serial;
  }
  return sum;
}

// Whether the heap's table is meant to lack some live blocks.
static inline bool emheap_lacks_blocks(const emheap_live_heap *heap) {
  return heap->sample_interval || emheap_state.starts_late;
}

// The linear memory's size in bytes.
#ifdef EMHEAP_ATTACHED
uint64_t emheap_memory_size(void); // That of the app, which is another instance.
#else
static inline uint64_t emheap_memory_size(void) {
  return (uint64_t)__builtin_wasm_memory_size(0) * 65536;
}
#endif

static inline emheap_heap_usage *emheap_malloc_usage(void) {
  return &emheap_state.profile.stacks.heaps[0];
}

#endif
