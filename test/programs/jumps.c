#include <setjmp.h>
#include <stdlib.h>

#include "keep.h"

static jmp_buf landing;

FRAME void descend(int depth) {
  if (depth == 0) {
    keep(malloc(3));
    longjmp(landing, 1);
  }
  descend(depth - 1);
  keep(NULL);
}

FRAME void afterwards(void) { keep(malloc(5)); }

FRAME void attempt(void) {
  if (setjmp(landing) == 0) {
    descend(2);
  }
  afterwards();
}

int main(void) {
  for (int i = 0; i < 1000; i++) {
    attempt();
  }
  keep(malloc(77));
  return 0;
}
