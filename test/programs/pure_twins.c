// Two functions that cannot allocate have one body. Their addresses must still differ.
#include <stdio.h>

#include "keep.h"

FRAME unsigned first_twin(unsigned x) { return x > 1 ? x * 7919 % (x - 1) + x / 3 : 5; }
FRAME unsigned second_twin(unsigned x) { return x > 1 ? x * 7919 % (x - 1) + x / 3 : 5; }

static unsigned (*volatile twins[])(unsigned) = {first_twin, second_twin};

int main(int argc, char **argv) {
  (void)argv;
  printf("%d %u %u %u\n", twins[0] == twins[1], twins[0](11), twins[1](101), second_twin(argc));
  return 0;
}
