// Recursions that end only when the engine's stack overflows. Their frames are as small as can be,
// so whatever the profiler adds to a frame shows the most.
#include <emscripten.h>
#include <stdlib.h>

#include "keep.h"

// NOLINTBEGIN(misc-no-recursion,clang-diagnostic-infinite-recursion)
static volatile int depth;
static volatile int never;
static int (*volatile next)(int);

EMSCRIPTEN_KEEPALIVE int depth_reached(void) { return depth; }

EMSCRIPTEN_KEEPALIVE FRAME int could_allocate(int level) {
  depth = level;
  if (never) {
    keep(malloc(8));
  }
  return could_allocate(level + 1) ^ depth;
}

EMSCRIPTEN_KEEPALIVE FRAME int allocates(int level) {
  depth = level;
  void *block = keep(malloc(8));
  int result = allocates(level + 1);
  free(block);
  return (result ^ depth) + level;
}

FRAME static int step(int level) {
  depth = level;
  if (never) {
    keep(malloc(8));
  }
  return (next(level + 1) ^ depth) + level;
}

EMSCRIPTEN_KEEPALIVE int through_pointer(int level) {
  next = step;
  return step(level);
}
// NOLINTEND(misc-no-recursion,clang-diagnostic-infinite-recursion)
