// Producers hand blocks to a consumer, which frees them. Meanwhile the main thread takes snapshots,
// each of which must add up. At the end each producer holds one block of a size of its own.
#include <emheap.h>
#include <emscripten.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "keep.h"

#ifndef BLOCKS
#define BLOCKS 2000
#endif
enum { PRODUCERS = 3, SIZE = 48, RING = 64 };

static _Atomic(void *) ring[RING];
static atomic_int producing = PRODUCERS;
// The producers wait halfway for these, so that snapshots catch them at work on any machine.
static atomic_int snapshots_owed;
static atomic_bool is_halfway;

FRAME static void *make(size_t size) { return keep(malloc(size)); }

FRAME static void *produce(void *number) {
  for (int i = 0; i < BLOCKS; i++) {
    free(atomic_exchange(&ring[i % RING], realloc(malloc(8), SIZE)));
    while (i == BLOCKS / 2 && snapshots_owed > 0) {
      is_halfway = true;
    }
  }
  make(1000 + (size_t)number);
  producing--;
  return NULL;
}

FRAME static void *consume(void *unused) {
  for (int last = 0; !last;) {
    last = producing == 0;
    for (int i = 0; i < RING; i++) {
      free(atomic_exchange(&ring[i], NULL));
    }
  }
  return unused;
}

static int print(void *context, const void *bytes, size_t size) {
  (void)context;
  return fwrite(bytes, 1, size, stdout) != size;
}

int main(int argc, char **argv) {
  int snapshots = argc > 1 && strcmp(argv[1], "snapshots") == 0 ? 20 : 0;
  snapshots_owed = snapshots > 0 ? 2 : 0;
  pthread_t threads[PRODUCERS + 1];
  for (size_t i = 0; i <= PRODUCERS; i++) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): a thread's argument is a pointer
    pthread_create(&threads[i], NULL, i < PRODUCERS ? produce : consume, (void *)i);
  }
  while (snapshots > 0 && !is_halfway) {
    usleep(1000);
  }
  for (; producing > 0 && snapshots > 0; snapshots--) {
    emheap_export(NULL, print, NULL);
    puts("---");
    snapshots_owed--;
    usleep(1000);
  }
  for (int i = 0; i <= PRODUCERS; i++) {
    pthread_join(threads[i], NULL);
  }
  make(777);
  MAIN_THREAD_EM_ASM(Module.done && Module.done());
  return 0;
}
