// Threads allocate, resize and free each other's blocks, in malloc's heap and in a custom one.
// Meanwhile the main thread takes marks, and stops them all to run the validators. The validators
// are among this program's own sources, because the flag does not link them.
#include <emheap.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "keep.h"
#include "runtime/blocks/validate.h"
#include "runtime/state/state.h"

enum { THREADS = 5, ROUNDS = 30, STEPS_PER_ROUND = 3000, SLOTS = 512, MAX_STACKS = 4096 };

static _Atomic(void *) slots[SLOTS];
static char pools[THREADS][SLOTS];
static atomic_int steps;
static atomic_bool is_done;
static int pool_heap;

// NOLINTNEXTLINE(misc-no-recursion): each depth is one more stack
FRAME static void *resize(void *block, size_t size, int depth) {
  if (depth > 0) {
    return keep(resize(block, size, depth - 1));
  }
  return keep(block ? realloc(block, size) : malloc(size));
}

FRAME static void *work(void *pool) {
  bool in_pool[SLOTS] = {0};
  unsigned seed = (unsigned)((char *)pool - pools[0]);
  for (; !is_done; steps++) {
    int at = rand_r(&seed) % SLOTS;
    void *block = atomic_exchange(&slots[at], NULL);
    if (rand_r(&seed) % 3 > 0) {
      block = resize(block, 1 + (size_t)rand_r(&seed) % 3000, rand_r(&seed) % 20);
      block = atomic_exchange(&slots[at], block);
    }
    free(block);
    if (in_pool[at]) {
      emheap_heap_free(pool_heap, (char *)pool + at);
    } else {
      emheap_heap_alloc(pool_heap, (char *)pool + at, 1);
    }
    in_pool[at] = !in_pool[at];
  }
  return NULL;
}

// A thread that is inside realloc has one block detached.
static void validate(uint32_t running_threads) {
  static emheap_weight scratch[MAX_STACKS];
  const emheap_live_heap *heaps[EMHEAP_SHARDS + 1] = {emheap_state.custom_heaps[pool_heap]};
  for (int shard = 0; shard < EMHEAP_SHARDS; shard++) {
    heaps[1 + shard] = &emheap_state.shards[shard].heap;
  }
  if (!emheap_lock_all()) {
    abort();
  }
  const char *broken =
      emheap_live_heaps_validate(&(emheap_live_tables){.profile = &emheap_state.profile,
                                                       .heaps = heaps,
                                                       .heap_count = EMHEAP_SHARDS + 1,
                                                       .max_detached = running_threads,
                                                       .scratch = scratch,
                                                       .scratch_count = MAX_STACKS});
  emheap_unlock_all();
  puts(broken ? broken : "valid");
}

int main(void) {
  pool_heap = emheap_heap_register("pool");
  pthread_t threads[THREADS];
  for (int i = 0; i < THREADS; i++) {
    pthread_create(&threads[i], NULL, work, pools[i]);
  }
  for (int round = 0; round < ROUNDS; round++) {
    for (int goal = steps + STEPS_PER_ROUND; steps < goal;) {
    }
    if (round % 5 == 0) {
      emheap_mark("round");
    }
    validate(THREADS);
  }
  is_done = true;
  for (int i = 0; i < THREADS; i++) {
    pthread_join(threads[i], NULL);
  }
  validate(0);
  return 0;
}
