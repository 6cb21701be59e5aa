// For listeners.cjs, which calls these from listeners and from outside them.
#include <emscripten.h>
#include <emscripten/stack.h>

#include <cerrno>
#include <cstdlib>

#include "keep.h"

extern "C" {

// 1 for a block, or else minus errno.
EMSCRIPTEN_KEEPALIVE FRAME int take(int size) {
  errno = 0;
  return keep(std::malloc(size)) ? 1 : -errno;
}

EMSCRIPTEN_KEEPALIVE FRAME void take_or_abort(int size) { keep(new char[size]); }

EMSCRIPTEN_KEEPALIVE FRAME void trap_with_frame() {
  char frame[1000];
  keep(frame);
  __builtin_trap();
}

EMSCRIPTEN_KEEPALIVE int stack_left() { return (int)emscripten_stack_get_free(); }
}
