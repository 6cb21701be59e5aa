// 1,024 stacks each allocate again and again. A leaf's size is 1 + its turns, read as a binary
// number. Half of the turns go through a function pointer.
#include <stdlib.h>

#include "keep.h"

static void left(int depth, size_t turns);
static void right(int depth, size_t turns);
static void (*volatile turn_right)(int, size_t) = right;

static inline __attribute__((always_inline)) void branch(int depth, size_t turns) {
  if (depth > 0) {
    left(depth - 1, turns * 2);
    turn_right(depth - 1, turns * 2 + 1);
    return;
  }
  for (int i = 0; i < 3; i++) {
    free(keep(malloc(1 + turns)));
    keep(malloc(1 + turns));
    keep(calloc(1, 1 + turns));
  }
}

FRAME static void left(int depth, size_t turns) { branch(depth, turns); }
FRAME static void right(int depth, size_t turns) { branch(depth, turns); }

int main(void) {
  for (int i = 0; i < 2; i++) {
    left(10, 0);
  }
  return 0;
}
