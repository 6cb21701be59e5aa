#include <stdlib.h>

#include "keep.h"

static inline __attribute__((always_inline)) void *inner(size_t size) {
  return malloc(size); // in inner
}

static inline __attribute__((always_inline)) void *middle(size_t size) {
  return inner(size + 1); // in middle
}

FRAME static void outer(size_t size) {
  keep(middle(size));     // in outer
  keep(calloc(size, 10)); // second call
}

int main(int argc, char **argv) {
  (void)argv;
  outer(99 + argc); // in main
  return 0;
}
