// deep DEPTH EVERY_LEVEL
#include <stdio.h>
#include <stdlib.h>

#include "keep.h"

static int every_level;

FRAME int descend(int depth) {
  if (depth == 1 || every_level) {
    keep(malloc(depth == 1 ? 4321 : 8));
  }
  volatile int below = depth > 1 ? descend(depth - 1) : 0;
  return below + 1;
}

FRAME void afterwards(void) { keep(malloc(77)); }

int main(int argc, char **argv) {
  every_level = argc > 2;
  printf("%d\n", descend((int)strtol(argv[1], NULL, 10)));
  afterwards();
  return 0;
}
