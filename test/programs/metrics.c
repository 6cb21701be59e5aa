// The heap is largest, at 9,000 bytes, while `early` holds 5,000 and `steady` holds 4,000.
#include <stdlib.h>

#include "keep.h"

FRAME void *early(void) { return keep(malloc(2500)); }
FRAME void *steady(void) { return keep(malloc(1000)); }
FRAME void *brief(void) { return keep(malloc(10)); }
FRAME void *late(void) { return keep(malloc(700)); }

int main(void) {
  void *a = early();
  void *b = early();
  void *c = steady();
  for (int i = 0; i < 3; i++) {
    steady();
  }
  free(a);
  free(b);
  for (int i = 0; i < 7; i++) {
    free(brief());
  }
  late();
  steady();
  free(c);
  return 0;
}
