// Ways to use up the linear memory.
#include <emscripten.h>
#include <stdlib.h>

enum { MB = 1 << 20, SMALL = 1000, MOST_BLOCKS = 20000 };

static void *blocks[MOST_BLOCKS];
static int count;

EMSCRIPTEN_KEEPALIVE void load_video(int megabytes) {
  blocks[count++] = malloc((size_t)megabytes * MB);
}

EMSCRIPTEN_KEEPALIVE void free_all(void) {
  while (count > 0) {
    free(blocks[--count]);
  }
}

static void *make_survivor(void) { return malloc(SMALL); }

static void *make_scratch(void) { return malloc(SMALL); }

// Leaves 10,000 small blocks, with a hole between each two.
EMSCRIPTEN_KEEPALIVE void fragment(void) {
  for (; count < MOST_BLOCKS; count++) {
    blocks[count] = count % 2 ? make_survivor() : make_scratch();
  }
  for (int i = 0; i < MOST_BLOCKS; i += 2) {
    free(blocks[i]);
  }
}

EMSCRIPTEN_KEEPALIVE void hoard(void) {
  for (; count < MOST_BLOCKS; count++) {
    blocks[count] = malloc(SMALL);
  }
}
