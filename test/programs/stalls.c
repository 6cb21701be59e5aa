// stalls MODE: a thread stands still in the profiler, with the global lock held, while others
// allocate. Under stacks=engine each allocation makes an Error under that lock, which is the way
// in.
#include <emheap.h>
#include <emscripten.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "keep.h"

#ifndef MODE
#define MODE argv[1]
#endif

enum { NOT_YET, STALLED, RELEASED };
enum { FOR_EVER = 1000000 };

static atomic_int stall;
static atomic_int blocks;
static atomic_bool is_done;

// clang-format off
EM_JS(void, stall_in_next_capture, (atomic_int *state, int milliseconds), {
  const Original = Error;
  globalThis.Error = new Proxy(Original, {construct() {
    globalThis.Error = Original;
    Atomics.store(HEAP32, state >> 2, 1);
    Atomics.wait(HEAP32, state >> 2, 1, milliseconds);
    Atomics.store(HEAP32, state >> 2, 2);
    return new Original();
  }});
});

EM_JS(void, terminate_worker_of, (pthread_t thread), { PThread.pthreads[thread].terminate(); });

EM_JS(void, speed_clock_up, (void), {
  const now = performance.now.bind(performance);
  performance.now = () => 1000 * now();
});

EM_JS(void, malloc_and_catch, (void), {
  const original = TextEncoder.prototype.encode;
  TextEncoder.prototype.encode = () => { throw new RangeError("as if the stack were full"); };
  try { _malloc(1); } catch { out("caught"); }
  TextEncoder.prototype.encode = original;
  const keepAlive = setInterval(() => EXITSTATUS === undefined || clearInterval(keepAlive), 100);
});
// clang-format on

FRAME static void *stand_still(void *milliseconds) {
  stall_in_next_capture(&stall, *(int *)milliseconds);
  return keep(malloc(555));
}

FRAME static void *churn(void *unused) {
  for (; !is_done; blocks++) {
    free(keep(malloc(8)));
  }
  return unused;
}

FRAME static void *allocate_later(void *unused) {
  while (stall != STALLED) {
  }
  keep(malloc(777));
  puts("went on");
  exit(0);
  return unused;
}

static pthread_t start(void *(*function)(void *), void *argument) {
  pthread_t thread;
  pthread_create(&thread, NULL, function, argument);
  return thread;
}

static pthread_t start_stalled(int milliseconds) {
  pthread_t thread = start(stand_still, &milliseconds);
  while (stall == NOT_YET) {
  }
  return thread;
}

static int discard(void *context, const void *bytes, size_t size) {
  (void)context;
  (void)bytes;
  (void)size;
  return 0;
}

int main(int argc, char **argv) {
  (void)argc;
  (void)argv;
  if (!strcmp(MODE, "slow")) {
    pthread_t thread = start_stalled(4000);
    keep(malloc(777));
    puts(stall == RELEASED ? "waited" : "went in");
    pthread_join(thread, NULL);
  } else if (!strcmp(MODE, "terminated")) {
    terminate_worker_of(start_stalled(FOR_EVER));
    keep(malloc(777));
    puts("went on");
    EM_ASM(Module.done && Module.done());
  } else if (!strcmp(MODE, "lost")) {
    pthread_t thread = start_stalled(FOR_EVER);
    speed_clock_up();
    free(realloc(keep(malloc(777)), 7777));
    pthread_t late = start(churn, NULL);
    while (blocks < 100) {
    }
    printf("%s, export %d\n", stall == STALLED ? "went on" : "waited",
           emheap_export(NULL, discard, NULL));
    is_done = true;
    __builtin_wasm_memory_atomic_notify((int *)&stall, 1);
    pthread_join(thread, NULL);
    pthread_join(late, NULL);
  } else if (!strcmp(MODE, "thrown")) {
    start(allocate_later, NULL);
    malloc_and_catch();
    stall = STALLED;
    emscripten_exit_with_live_runtime();
  } else {
    pthread_t threads[] = {start(churn, NULL), start(churn, NULL), start(churn, NULL),
                           start(churn, NULL)};
    int exported = 0;
    for (int i = 0; i < 20; i++) {
      for (int goal = blocks + 20; blocks < goal;) {
      }
      exported += emheap_export(i % 2 ? "recording" : NULL, discard, NULL) == EMHEAP_OK;
    }
    printf("%d exports\n", exported);
    is_done = true;
    for (int i = 0; i < 4; i++) {
      pthread_join(threads[i], NULL);
    }
  }
  return 0;
}
