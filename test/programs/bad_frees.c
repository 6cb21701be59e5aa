// mimalloc survives both of these.
#include <mimalloc.h>
#include <stdlib.h>

#include "keep.h"

int main(void) {
  keep(malloc(1111));
  void *neighbour = keep(malloc(64));
  void *twice = keep(malloc(64));
  free(keep(twice));
  free(keep(twice));
  free(keep(mi_malloc(500)));
  keep(neighbour);
  keep(malloc(2222));
  return 0;
}
