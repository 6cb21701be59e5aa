// Two functions whose code differs only in its stamp. `first` allocates three times, `second` once.
#include <stdlib.h>

#include "keep.h"

FRAME void first(void) { keep(malloc(4660)); }
FRAME void second(void) { keep(malloc(4660)); }

int main(void) {
  // An allocation that grows the heap has its stack taken, and so verified, a second time.
  free(keep(malloc(100000)));
  for (int i = 0; i < 3; i++) {
    first();
  }
  second();
  return 0;
}
