// One block for each way in which a stack from Uno's profiler differs from emheap's.
#include <emscripten.h>
#include <stdlib.h>
#include <string.h>

#include "keep.h"

namespace app {
FRAME void *with_spaces(int size, const char *) { return keep(new char[size]); }
} // namespace app

extern "C" {
FRAME void *zeroed() { return keep(calloc(10, 200)); }
FRAME void *copied(const char *text) { return keep(strdup(text)); }

// NOLINTNEXTLINE(misc-no-recursion): it is deeper than V8's limit
FRAME void *deep(int depth) { return keep(depth > 0 ? deep(depth - 1) : malloc(555)); }

// With source lines, emheap shows this function. V8 never does.
__attribute__((always_inline)) static inline void *inlined(size_t size) { return malloc(size); }
FRAME void *inlines() { return keep(inlined(700)); }

EMSCRIPTEN_KEEPALIVE void entry() { keep(malloc(777)); }
FRAME void *leak() { return keep(malloc(64)); }
EMSCRIPTEN_KEEPALIVE void grow(int is_new) { keep(is_new ? leak() : malloc(100)); }
}

int main(int argc, char **) {
  app::with_spaces(5000 * argc, "");
  zeroed();
  copied("eleven char");
  deep(14 * argc);
  inlines();
}
