// A module to run beside a profiled one. `enter` calls JS through link_00 to link_77, which between
// them take every low function index.
#include <emscripten.h>

#include "keep.h"

EM_JS(void, link_end, (void), { Module.atEnd(); })

#define LINK(name, next)                                                                           \
  FRAME static void link_##name(void) { link_##next(); }
#define EIGHT(n, next)                                                                             \
  LINK(n##7, next)                                                                                 \
  LINK(n##6, n##7)                                                                                 \
  LINK(n##5, n##6)                                                                                 \
  LINK(n##4, n##5) LINK(n##3, n##4) LINK(n##2, n##3) LINK(n##1, n##2) LINK(n##0, n##1)

EIGHT(7, end)
EIGHT(6, 70)
EIGHT(5, 60)
EIGHT(4, 50)
EIGHT(3, 40)
EIGHT(2, 30)
EIGHT(1, 20)
EIGHT(0, 10)

EMSCRIPTEN_KEEPALIVE FRAME void enter(void) { link_00(); }
