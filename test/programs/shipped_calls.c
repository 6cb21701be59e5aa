// Makes each call of emheap.h, on a second thread if the build has threads, and prints the
// statuses. A block this large is sure to be sampled, and counts as itself.
#include <emheap.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "keep.h"

enum { BLOCK_BYTES = 20 * 1000 * 1000, POOL_BYTES = 300 };

static int ignore(void *context, const void *bytes, size_t size) {
  (void)context, (void)bytes, (void)size;
  return 0;
}

FRAME static void *work(void *unused) {
  char *pool = keep(realloc(keep(malloc(BLOCK_BYTES / 2)), BLOCK_BYTES));
  int heap = emheap_heap_register("pool");
  emheap_heap_alloc(heap, pool, POOL_BYTES);
  emheap_heap_free(heap, pool + 1);
  emheap_mark("first");
  emheap_mark("second");
  emheap_stats stats;
  printf("%d", emheap_read_stats(&stats, sizeof stats) == EMHEAP_OK && stats.misuses == 1);
  printf(" %d", emheap_export("pprof", ignore, NULL) == EMHEAP_OK);
  printf(" %d", emheap_export("recording", ignore, NULL) == EMHEAP_UNKNOWN_FORMAT);
  printf(" %d", emheap_write("heap.emheap") == EMHEAP_UNKNOWN_FORMAT);
  printf(" %d\n", emheap_write("heap.pb") == EMHEAP_OK);
  return unused;
}

int main(void) {
#ifdef __EMSCRIPTEN_PTHREADS__
  pthread_t thread;
  pthread_create(&thread, NULL, work, NULL);
  pthread_join(thread, NULL);
#else
  work(NULL);
#endif
  return 0;
}
