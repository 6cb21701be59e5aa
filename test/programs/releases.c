// Two releases of one app, for JS to drive. Both lose 100 bytes a step. The one with -DNEWER also
// loses 30, fills a cache at its second step, and has all its lines moved.
#include <emscripten.h>
#include <stdlib.h>

#include "keep.h"

#ifdef NEWER
enum { IS_NEWER = 1 };
#line 100
#else
enum { IS_NEWER = 0 };
#line 20
#endif

FRAME static void fill_cache(void) { keep(malloc(50000)); }

EMSCRIPTEN_KEEPALIVE FRAME void step(void) {
  static int steps;
  keep(malloc(100));
  free(keep(malloc(1000)));
  if (IS_NEWER) {
    keep(malloc(30)); // line 112
    if (++steps == 2) {
      fill_cache();
    }
  }
}
