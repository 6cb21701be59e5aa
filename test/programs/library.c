// For tests that drive the module from JS.
#include <emscripten.h>
#include <stdlib.h>

#include "keep.h"

FRAME static void *make(int size) { return keep(malloc(size)); }

EMSCRIPTEN_KEEPALIVE FRAME void *leak(int size) { return keep(make(size)); }
EMSCRIPTEN_KEEPALIVE void release(void *block) { free(block); }
EMSCRIPTEN_KEEPALIVE void *resize(void *block, int size) { return realloc(block, size); }

EMSCRIPTEN_KEEPALIVE FRAME void leak_below(int depth, int size) {
  char frame[1000];
  keep(frame);
  if (depth > 1) {
    leak_below(depth - 1, size);
  } else {
    make(size);
  }
  keep(NULL);
}

EMSCRIPTEN_KEEPALIVE FRAME void leak_many(int count, int size) {
  for (int i = 0; i < count; i++) {
    make(size);
  }
}

EMSCRIPTEN_KEEPALIVE void trap(void) { __builtin_trap(); }
EMSCRIPTEN_KEEPALIVE void give_up(void) { abort(); }
