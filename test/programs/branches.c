// Each of 2^21 leaves has a stack of its own, and one in 1,024 keeps its block.
#include <stdio.h>
#include <stdlib.h>

#include "keep.h"

static unsigned leaves;
static unsigned checksum;

static void left(int depth);
static void right(int depth);

static inline __attribute__((always_inline)) void branch(int depth, unsigned side) {
  checksum = checksum * 31 + side;
  if (depth > 0) {
    left(depth - 1);
    right(depth - 1);
    return;
  }
  void *block = keep(malloc(24));
  if (++leaves % 1024 != 0) {
    free(block);
  }
}

FRAME static void left(int depth) { branch(depth, 1); }
FRAME static void right(int depth) { branch(depth, 2); }

int main(void) {
  left(21);
  printf("%u %u\n", leaves, checksum);
  return 0;
}
