// Workers are terminated while they spend nearly all their time in the profiler.
#include <emheap.h>
#include <emscripten.h>
#include <emscripten/wasm_worker.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "keep.h"

static atomic_int rounds;

static void churn(int heap) {
  static char block;
  for (;; rounds++) {
    emheap_heap_alloc(heap, &block, 1);
    emheap_heap_free(heap, &block);
  }
}

static void finish(void *unused) {
  (void)unused;
  keep(malloc(777));
  puts("went on");
}

static void terminate_once_busy(void *unused) {
  if (rounds > 100) {
    emscripten_terminate_all_wasm_workers();
  }
  emscripten_async_call(rounds > 100 ? finish : terminate_once_busy, unused, 100);
}

int main(void) {
  emscripten_wasm_worker_post_function_vi(emscripten_malloc_wasm_worker(64 * 1024), churn,
                                          emheap_heap_register("pool"));
  terminate_once_busy(NULL);
  return 0;
}
