// report [COUNT]: repeats some work that has several leaks, for the tests of the report's page.
#include <emheap.h>
#include <emscripten.h>
#include <stdlib.h>

#include "keep.h"

typedef struct node {
  struct node *next;
} node;

static node *list;
static void *stock[100];
static char pool[1000];

FRAME static void *take(size_t size) { return keep(calloc(1, size)); }

// Its two lines cancel: one loses 100 bytes a cycle, and the other's stock shrinks by as much.
FRAME static void trade(int cycle) {
  for (int i = 0; cycle == 1 && i < 20; i++) {
    stock[i] = take(100);
  }
  free(stock[cycle]);
  stock[cycle] = NULL;
  take(100); // lost in trade
}

FRAME static void lose_label(void) { take(30); }
FRAME static void lose_icon(void) { keep(malloc(50)); }
FRAME static void lose_title(void) { keep(malloc(20)); }

// The list stays reachable, and a node's size says in which cycle it was added.
FRAME static void append(int cycle) {
  node *added = keep(malloc(200 + cycle));
  added->next = list;
  list = added;
}

FRAME static void churn(size_t size) { free(keep(malloc(size))); }

FRAME static void add_glyph(int heap, size_t cycle) {
  emheap_heap_alloc(heap, pool + 7 * cycle, 7);
}

int main(int argc, char **argv) {
  int count = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 10;
  int glyphs = emheap_heap_register("glyphs");
  keep((void *)&list);
  keep((void *)stock);
  for (int cycle = 1; cycle <= count; cycle++) {
    trade(cycle);
    lose_label();
    lose_icon();
    lose_title();
    append(cycle);
    churn(cycle == 5 ? 50000 : 10);
    add_glyph(glyphs, cycle);
    emheap_mark("cycle");
  }
  // From a timer, so that no pointer to a lost block is left on the stack.
  EM_ASM(setTimeout(Module.emheap.mark, 0, "end", JSON.parse('{"heapGraph": true}')));
  return 0;
}
