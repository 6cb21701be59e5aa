#include <stdio.h>
#include <stdlib.h>

#include "keep.h"

FRAME void *first(size_t size) { return keep(malloc(size)); }
FRAME void *moves(void *block) { return keep(realloc(block, 500000)); }
FRAME void *stays(void *block) { return keep(realloc(block, 1990)); }
FRAME void *fails(void *block) { return keep(realloc(block, 0x7ff00000)); }
FRAME void *of_null(void) { return keep(realloc(keep(NULL), 333)); }
// NOLINTNEXTLINE(clang-analyzer-optin.portability.UnixAPI): this is the case under test
FRAME void *to_zero(void *block) { return keep(realloc(block, 0)); }

int main(void) {
  void *a = first(100);
  void *b = first(2000);
  void *c = first(77);
  void *d = first(40);
  int moved = moves(a) != a;
  int stayed = stays(b) == b;
  int failed = fails(c) == NULL;
  of_null();
  printf("%d %d %d %d\n", moved, stayed, failed, to_zero(d) != NULL);
  return 0;
}
