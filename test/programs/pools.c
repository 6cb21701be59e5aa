#include <emheap.h>
#include <stdio.h>
#include <stdlib.h>

#include "keep.h"

static char *pool;

FRAME static void *take(int heap, size_t size) {
  static size_t used;
  char *block = pool + used;
  used += size;
  emheap_heap_alloc(heap, block, size);
  return block;
}

FRAME static void misuse(int heap) {
  emheap_heap_free(heap, pool + 1);
  emheap_heap_free(heap, pool + 2);
  emheap_heap_alloc(heap + 100, pool, 1);
  emheap_heap_free(0, pool);
}

int main(int argc, char **argv) {
  (void)argv;
  pool = keep(malloc(100000));
  int nodes = emheap_heap_register("nodes \"α\"");
  int glyphs = emheap_heap_register("glyphs");
  for (int i = 0; i < 100; i++) {
    take(i % 4 ? nodes : glyphs, 3);
  }
  emheap_heap_free(nodes, take(nodes, 5000));
  if (argc > 1) {
    misuse(nodes);
  }
  printf("%d\n", emheap_heap_register("glyphs") == glyphs);
  return 0;
}
