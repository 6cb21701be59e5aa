// Functions for JavaScript to call, which come back into the profiler, or leave it by an exception.
#include <emheap.h>
#include <emscripten.h>
#include <stdlib.h>

#include "keep.h"

static int levels_left;

// NOLINTNEXTLINE(misc-no-recursion): through the profiler
static int export_again(void *context, const void *bytes, size_t size) {
  (void)bytes;
  (void)size;
  if (levels_left-- > 0) {
    emheap_export("collapsed", export_again, context);
  }
  return 1;
}

// Returns how many of the levels were not reached.
EMSCRIPTEN_KEEPALIVE int nest_exports(int levels) {
  levels_left = levels;
  emheap_export("collapsed", export_again, NULL);
  return levels_left + 1;
}

EMSCRIPTEN_KEEPALIVE FRAME void *allocate(int size) { return keep(malloc(size)); }
