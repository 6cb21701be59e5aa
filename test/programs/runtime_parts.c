// Uses the parts of Emscripten that allocate for themselves, for tests that drive the module from
// JS.
#include <emscripten.h>
#include <stdio.h>
#include <stdlib.h>

#include "keep.h"

// Sleeps in a stack of its own for each depth.
EMSCRIPTEN_KEEPALIVE FRAME void nap(int depth) {
  if (depth > 0) {
    nap(depth - 1);
  } else {
    emscripten_sleep(0);
  }
  keep(NULL);
}

// The buffer for the result is replaced by a larger one.
EMSCRIPTEN_KEEPALIVE FRAME void run_script(int length) {
  char script[32];
  (void)snprintf(script, sizeof script, "'x'.repeat(%d)", length);
  emscripten_run_script_string(script);
}

EMSCRIPTEN_KEEPALIVE FRAME void set_variable(int number) {
  char name[32];
  (void)snprintf(name, sizeof name, "V%03d", number);
  setenv(name, "value", 1);
}

// The app's own function, with the name of one of Emscripten's.
EMSCRIPTEN_KEEPALIVE FRAME void allocateData(int size) { keep(malloc(size)); }
