// JS enters by export and by function pointer, and leaves by throwing, trapping and overflowing.
#include <emscripten.h>
#include <stdlib.h>

#include "keep.h"

enum { THROW, TRAP, OVERFLOW, TRAP_IN_CALLBACK };

EM_JS(void, js_throw, (void), { throw new Error("unwound"); })
EM_JS(void, js_call, (void), { Module.callback(); })

FRAME static void trap(void) { __builtin_trap(); }
static void (*volatile callback)(void) = trap;

FRAME static void fail_at(int depth, int how) {
  if (depth > 0 || how == OVERFLOW) {
    fail_at(depth - 1, how);
  } else if (how == THROW) {
    js_throw();
  } else if (how == TRAP) {
    trap();
  } else {
    callback();
  }
  keep(malloc(1));
}

EMSCRIPTEN_KEEPALIVE FRAME void fail(int how) { fail_at(5, how); }
EMSCRIPTEN_KEEPALIVE FRAME void by_export(int size) { keep(malloc(size)); }

FRAME static void by_pointer(int size) { keep(malloc(size)); }
EMSCRIPTEN_KEEPALIVE void *pointer(void) { return (void *)by_pointer; }

FRAME static void calls_js(void) { js_call(); }

EMSCRIPTEN_KEEPALIVE FRAME void outer(int size) {
  calls_js();
  keep(malloc(size));
}
