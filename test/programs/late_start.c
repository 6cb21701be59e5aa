// Allocates before and after a call of start(), in malloc's heap and a custom one. With threads, a
// second thread does the same, and is running at the time.
#include <emscripten.h>
#include <stdlib.h>

#include "emheap.h"
#include "keep.h"

enum { BLOCKS = 100 };

typedef struct {
  void *blocks[BLOCKS];
  char pool[2];
} work;

static int pool;

FRAME static void before(work *own) {
  for (int i = 0; i < BLOCKS; i++) {
    own->blocks[i] = keep(malloc(1000));
  }
  emheap_heap_alloc(pool, &own->pool[0], 1);
  emheap_mark("too early");
}

FRAME static void after(work *own) {
  keep(malloc(30));
  for (int i = 0; i < BLOCKS - 1; i++) {
    free(own->blocks[i]);
  }
  keep(realloc(own->blocks[BLOCKS - 1], 2000));
  emheap_heap_free(pool, &own->pool[0]);
  emheap_heap_alloc(pool, &own->pool[1], 1);
}

#ifdef __EMSCRIPTEN_PTHREADS__
#include <pthread.h>

static pthread_barrier_t barrier;

static void *run(void *own) {
  before(own);
  pthread_barrier_wait(&barrier);
  pthread_barrier_wait(&barrier);
  after(own);
  return NULL;
}
#endif

int main(int count, char **arguments) {
  (void)arguments;
  static work works[2];
  pool = emheap_heap_register("pool");
  before(&works[0]);
#ifdef __EMSCRIPTEN_PTHREADS__
  pthread_t thread;
  pthread_barrier_init(&barrier, NULL, 2);
  pthread_create(&thread, NULL, run, &works[1]);
  pthread_barrier_wait(&barrier);
#endif
  if (count == 1) {
    emscripten_run_script("emheap.start(); emheap.start()");
  }
#ifdef __EMSCRIPTEN_PTHREADS__
  pthread_barrier_wait(&barrier);
  pthread_join(thread, NULL);
#endif
  after(&works[0]);
  return 0;
}
