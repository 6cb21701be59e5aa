// A hot indirect call. V8 inlines its small target, and not the large one, which allocates at last.
#include <stdlib.h>

#define TEN_TIMES(code) code code code code code code code code code code

static void *volatile kept;
static volatile int noise;

static int small(int size) { return size & 1; }

static int large(int size) {
  TEN_TIMES(TEN_TIMES(noise = 1;) TEN_TIMES(noise = 2;))
  if (size > 0) {
    kept = malloc((size_t)size);
  }
  return size;
}

static int (*volatile callbacks[])(int) = {large, small, small, small};

__attribute__((noinline)) static int dispatch(int which, int size) {
  return callbacks[which % 4](size) + 1;
}

int main(void) {
  for (int i = 0; i < 1000 * 1000; i++) {
    noise = dispatch(i, 0);
  }
  noise = dispatch(noise & 4, 77);
}
