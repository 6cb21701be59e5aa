// Control characters in every kind of text that an app can give the profiler. With an argument, it
// runs out of memory.
#include <emheap.h>
#include <stdlib.h>

#include "keep.h"

// An escape sequence, a new line, DEL, the one-character CSI, and a right-to-left override.
// NOLINTBEGIN(misc-misleading-bidirectional)
#define CONTROLS "\033[2J\nFORGED\177\302\233\342\200\256"

FRAME void *odd(size_t size) __asm__("odd\033[2J\177\302\233\342\200\256");
FRAME void *odd(size_t size) { return keep(malloc(size)); }

int main(int argc, char **argv) {
  (void)argv;
  int heap = emheap_heap_register("heap" CONTROLS);
  emheap_heap_alloc(heap, odd(8), 8);
  emheap_heap_free(heap, &heap);
  for (int i = 0; i < 5; i++) {
    odd(1000);
    emheap_mark("cycle");
  }
  emheap_mark("label" CONTROLS);
  emheap_write("path" CONTROLS);
  if (argc > 1) {
    odd(1 << 30);
  }
  return 0;
}
// NOLINTEND(misc-misleading-bidirectional)
