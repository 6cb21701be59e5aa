// Threads that are named in each order, one after another. Each keeps a block of a size of its own.
#include <emheap.h>
#include <emscripten/threading.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "keep.h"

static atomic_int step;

static void *names_itself(void *unused) {
  emscripten_set_thread_name(pthread_self(), "d\u00e9codeur");
  keep(malloc(1001));
  return unused;
}

static void *is_named_late(void *unused) {
  keep(malloc(1002));
  step = 1;
  while (step == 1) {
  }
  return unused;
}

static void *is_named_early(void *unused) {
  while (step == 2) {
  }
  keep(malloc(1003));
  return unused;
}

static void *has_no_name(void *unused) {
  keep(malloc(1004));
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, names_itself, NULL);
  pthread_join(thread, NULL);

  pthread_create(&thread, NULL, is_named_late, NULL);
  while (step == 0) {
  }
  emscripten_set_thread_name(thread, "idle");
  emheap_mark("before the last name");
  emscripten_set_thread_name(thread, "audio mixer");
  step = 2;
  pthread_join(thread, NULL);

  pthread_create(&thread, NULL, is_named_early, NULL);
  emscripten_set_thread_name(thread, "loader");
  step = 3;
  pthread_join(thread, NULL);

  // It gets the pthread_t of the one before.
  pthread_create(&thread, NULL, has_no_name, NULL);
  pthread_join(thread, NULL);
  keep(malloc(1005));
  return 0;
}
