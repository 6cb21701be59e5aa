// Two functions that cannot allocate have one body. Their addresses must still differ.
#include <stdio.h>

#include "keep.h"

FRAME unsigned first_copy(unsigned x) { return x > 1 ? x * 7919 % (x - 1) + x / 3 : 5; }
FRAME unsigned second_copy(unsigned x) { return x > 1 ? x * 7919 % (x - 1) + x / 3 : 5; }

static unsigned (*volatile copies[])(unsigned) = {first_copy, second_copy};

int main(int argc, char **argv) {
  (void)argv;
  printf("%d %u %u %u\n", copies[0] == copies[1], copies[0](11), copies[1](101), second_copy(argc));
  return 0;
}
