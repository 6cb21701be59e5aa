// Three threads that allocate, one after the other.
#include <emheap.h>
#include <emscripten.h>
#include <pthread.h>
#include <stdlib.h>

static void fill(int blocks, size_t size) {
  for (int i = 0; i < blocks; i++) {
    (void)malloc(size);
  }
}

static void *decode(void *unused) {
  fill(20, 200);
  emheap_mark("decoded");
  return unused;
}

static void *render(void *unused) {
  fill(30, 300);
  return unused;
}

static void run_thread(void *(*work)(void *)) {
  pthread_t thread = 0;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
}

EMSCRIPTEN_KEEPALIVE void run_threads(void) {
  fill(10, 100);
  run_thread(decode);
  run_thread(render);
}
