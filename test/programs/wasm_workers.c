// Two Wasm Workers each keep a block, and free one of the main thread's.
#include <emscripten.h>
#include <emscripten/wasm_worker.h>
#include <stdlib.h>

#include "keep.h"

static void *blocks[2];

static void finished(void) {
  static int count;
  if (++count == 2) {
    emscripten_terminate_all_wasm_workers();
    EM_ASM(Module.done && Module.done());
  }
}

FRAME static void work(int number) {
  for (int i = 0; i < 2000; i++) {
    free(keep(malloc(48)));
  }
  free(blocks[number]);
  keep(malloc(1000 + number));
  emscripten_wasm_worker_post_function_v(EMSCRIPTEN_WASM_WORKER_ID_PARENT, finished);
}

int main(void) {
  for (int i = 0; i < 2; i++) {
    blocks[i] = keep(calloc(1, 555));
    emscripten_wasm_worker_post_function_vi(emscripten_malloc_wasm_worker(64 * 1024), work, i);
  }
  return 0;
}
