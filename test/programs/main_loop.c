#include <emscripten.h>
#include <stdlib.h>

#include "keep.h"

FRAME static void tick(void) {
  static int ticks;
  keep(malloc(100));
  if (++ticks == 5) {
    emscripten_cancel_main_loop();
  }
}

FRAME static void start(void) { emscripten_set_main_loop(tick, 1000, 1); }

int main(void) {
  keep(malloc(7));
  start();
  return 1;
}
