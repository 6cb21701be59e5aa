// memory_states STATE: leaves the memory in some state, for the accounts to explain.
#include <emscripten/heap.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "keep.h"

enum { MB = 1 << 20, SMALL = 1000, SMALL_COUNT = 20000 };

static char table[300000];
static void *blocks[SMALL_COUNT];

FRAME static void *load_video(void) { return keep(malloc(MB)); }
FRAME static void *make_survivor(void) { return keep(malloc(SMALL)); }
FRAME static void *make_scratch(void) { return keep(malloc(SMALL)); }
FRAME static void *own_allocator(intptr_t size) { return keep(sbrk(size)); }

FRAME static void high_water(void) {
  for (int i = 0; i < 60; i++) {
    blocks[i] = load_video();
  }
  for (int i = 0; i < 60; i++) {
    free(blocks[i]);
  }
}

FRAME static void fragment(void) {
  for (int i = 0; i < SMALL_COUNT; i++) {
    blocks[i] = i % 2 ? make_survivor() : make_scratch();
  }
  for (int i = 0; i < SMALL_COUNT; i += 2) {
    free(blocks[i]);
  }
  load_video();
}

FRAME static void two_allocators(void) {
  load_video();
  own_allocator(65536);
  load_video();
  own_allocator(65536);
}

FRAME static void *enlarge(void *block, size_t size) { return keep(realloc(block, size)); }

// The video is in the buffer's way, so the buffer must move.
FRAME static void resize(void) {
  void *buffer = keep(malloc((size_t)4 * MB));
  load_video();
  blocks[0] = enlarge(buffer, (size_t)6 * MB);
}

int main(int argc, char **argv) {
  const char *state = argv[argc - 1];
  keep(table);
  keep((void *)blocks);
  if (strcmp(state, "high-water") == 0) {
    high_water();
  } else if (strcmp(state, "fragment") == 0) {
    fragment();
  } else if (strcmp(state, "moving-realloc") == 0) {
    resize();
  } else if (strcmp(state, "realloc-then-more") == 0) {
    resize();
    for (int i = 0; i < 8; i++) {
      load_video();
    }
  } else if (strcmp(state, "sbrk") == 0) {
    two_allocators();
  } else {
    *emscripten_get_sbrk_ptr() += 4096;
  }
  printf("%zu %zu\n", emscripten_get_heap_size(), (size_t)sbrk(0));
  return 0;
}
