#include <stdlib.h>

#include "keep.h"

FRAME static void side_leak(void) { keep(malloc(5005)); }

FRAME void side_enter(void (*callback)(int)) {
  side_leak();
  callback(6006);
}
